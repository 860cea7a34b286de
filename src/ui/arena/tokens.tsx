import { Fragment } from 'react';
import { markOf, marksIn } from '../../model/patches.ts';
import type { Rollout } from '../../recipes/rollout.ts';
import { toolIn } from '../../tasks/task.ts';
import { percent } from '../components/format.ts';
import { useLook } from '../pictures/index.ts';
import { taskOf, usePage } from '../state/store.ts';

export interface Token {
  readonly text: string;
  /** Undefined if the environment wrote it. */
  readonly chance: number | undefined;
  readonly entropy: number | undefined;
}

/** A token less likely than this is also underlined, so that shade is not the only cue. */
export const UNSURE = 0.5;
/** It is left unshaded, or a word would run into the next. */
const TRAILING_SPACE = /(?<=\S) $/;
const NO_SYMBOLS: readonly string[] = [];

export const useSymbols = (): readonly string[] => usePage(({ facts }) => facts?.symbols ?? NO_SYMBOLS);

/** All that follows the prompt. */
export function tokensOf(
  { episode, logp, entropy, completion }: Rollout,
  symbols: readonly string[],
): Token[] {
  const marks = marksIn(completion);
  let next = 0;
  return episode.slice(1).flatMap(({ by, tokens }): Token[] => {
    const words = tokens.flatMap((token) => symbols[token] ?? (marks.length > 0 ? [] : '·'));
    if (by === 'model')
      return words.map((text) => ({ text, chance: Math.exp(logp[next] ?? 0), entropy: entropy[next++] }));
    // A picture that the environment shows comes before its words, and is drawn as one.
    const picture = marks.splice(0, tokens.length - words.length).map(({ cell, view }) => markOf(cell, view));
    const texts = picture.length > 0 ? [picture.join(''), ...words] : words;
    return texts.map((text) => ({ text, chance: undefined, entropy: undefined }));
  });
}

/** Whether each token lies in a call to a tool: from the model's `[` to its `]`, or to the end of its turn. */
function withinCalls(tokens: readonly Token[]): boolean[] {
  let isOpen = false;
  return tokens.map(({ text, chance }) => {
    const isInside = chance !== undefined && (isOpen || text === '[');
    isOpen = isInside && text !== ']';
    return isInside;
  });
}

function Shaded({ text, chance, isCall }: Token & { readonly isCall: boolean }) {
  if (chance === undefined) return <i>{text}</i>;
  return (
    <span
      className={[chance < UNSURE && 'unsure', isCall && 'call'].filter(Boolean).join(' ') || undefined}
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
export function Tokens({ rollout }: { readonly rollout: Rollout }) {
  const symbols = useSymbols();
  const { startsPhrase, Illustrated, isProse } = useLook();
  const hasTool = usePage((state) => toolIn(taskOf(state)) !== undefined);
  if (symbols.length === 0) return <code className="tokens">{rollout.completion}</code>;
  // In prose most words are a free choice, so shading doubt would only hide the text. The inspector still has it.
  if (isProse) return <span className="tokens prose">{rollout.completion}</span>;
  const tokens = tokensOf(rollout, symbols);
  const calls = hasTool ? withinCalls(tokens) : [];
  return (
    <code className="tokens">
      {tokens.map((token, index) => (
        <Fragment key={index}>
          {index > 0 && !(calls[index - 1] && calls[index]) && startsPhrase?.(token.text) && (
            <>
              <span className="gap" />
              <wbr />
            </>
          )}
          {Illustrated && marksIn(token.text).length > 0 ? (
            <Illustrated text={token.text} />
          ) : (
            <>
              <Shaded
                {...token}
                text={token.text.replace(TRAILING_SPACE, '')}
                isCall={calls[index] ?? false}
              />
              {TRAILING_SPACE.test(token.text) && ' '}
            </>
          )}
        </Fragment>
      ))}
    </code>
  );
}
