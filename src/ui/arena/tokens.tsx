import { Fragment } from 'react';
import type { Writing } from '../../recipes/trace.ts';
import { percent } from '../kit/format.ts';
import { lookOf } from '../pictures/index.ts';
import { usePage } from '../state/store.ts';

export interface Token {
  readonly text: string;
  /** Undefined if the environment wrote it. */
  readonly chance: number | undefined;
  readonly entropy: number | undefined;
}

/** A token less likely than this is also underlined, so that shade is not the only cue. */
export const UNSURE = 0.5;
const NO_SYMBOLS: readonly string[] = [];

export const useSymbols = (): readonly string[] => usePage(({ facts }) => facts?.symbols ?? NO_SYMBOLS);

/** All that follows the prompt. */
export function tokensOf({ episode, logp, entropy }: Writing, symbols: readonly string[]): Token[] {
  let next = 0;
  return episode.slice(1).flatMap(({ by, tokens }) =>
    tokens.map((token) => {
      const text = symbols[token] ?? '·';
      if (by === 'environment') return { text, chance: undefined, entropy: undefined };
      const index = next++;
      return { text, chance: Math.exp(logp[index] ?? 0), entropy: entropy[index] };
    }),
  );
}

function Shaded({ text, chance }: Token) {
  if (chance === undefined) return <i>{text}</i>;
  return (
    <span
      className={chance < UNSURE ? 'unsure' : undefined}
      title={`${percent(chance)} sure`}
      style={{
        background: `color-mix(in srgb, var(--doubt) ${Math.round(100 * (1 - chance))}%, transparent)`,
      }}
    >
      {text}
    </span>
  );
}

/** What the model wrote. The less sure it was of a token, the stronger the highlight. */
export function Tokens({ writing }: { readonly writing: Writing }) {
  const symbols = useSymbols();
  const { startsPhrase } = usePage(({ experiment }) => lookOf(experiment.settings.task));
  if (symbols.length === 0) return <code className="tokens">{writing.text}</code>;
  return (
    <code className="tokens">
      {tokensOf(writing, symbols).map((token, index) => (
        <Fragment key={index}>
          {index > 0 && startsPhrase?.(token.text) && (
            <>
              <span className="gap" />
              <wbr />
            </>
          )}
          <Shaded {...token} />
        </Fragment>
      ))}
    </code>
  );
}
