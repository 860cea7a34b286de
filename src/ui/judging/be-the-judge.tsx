import { useMemo, useState } from 'react';
import { useShallow } from 'zustand/shallow';
import { makeExperiment } from '../../experiment/experiment.ts';
import { type Choice, MOST_CHOICE_CHARACTERS, readChoices, writeChoices } from '../../model/choices.ts';
import { messageOf } from '../../model/errors.ts';
import { labelledSchema } from '../../recipes/judges/shared/labels.ts';
import { tunedFor } from '../../recipes/tuning.ts';
import type { Scene } from '../../run/turns.ts';
import { useSymbols } from '../arena/tokens.tsx';
import { Button, LinkButton } from '../components/button.tsx';
import { counted } from '../components/format.ts';
import { open, openRun } from '../control/player.ts';
import { useDraft } from '../drafts/drafts.ts';
import { comingSettings, isFinished, notify, recipeOf, recipeStateOf, usePage } from '../state/store.ts';
import { pairKey, pairsIn } from './pairs.ts';

/** With fewer, the reward model learns little but chance. */
const ENOUGH = 5;
const WORDS = 5;

/** The words that count most with the reward model, which is how the solver will please it. */
function Tastes() {
  const symbols = useSymbols();
  const stored = usePage(recipeStateOf);
  const state = useMemo(() => labelledSchema.safeParse(stored).data, [stored]);
  const words = (state?.model.head ?? [])
    .flatMap(([token, weight]) =>
      /\w/.test(symbols[token] ?? '') ? { word: symbols[token]?.trim(), weight } : [],
    )
    .sort((a, b) => b.weight - a.weight);
  if (words.length < 2 * WORDS) return null;
  const listed = (some: typeof words): string => some.map(({ word }) => word).join(', ');
  return (
    <p className="note">
      {state?.source?.choices ? 'Your' : "The base's"} reward model likes{' '}
      <b>{listed(words.slice(0, WORDS))}</b>, and dislikes <b>{listed(words.slice(-WORDS).reverse())}</b>.
    </p>
  );
}

/** Starts again from the base, so that the link and the run file hold the choices from the first step. */
async function trainOn(choices: string, isLeashed: boolean): Promise<void> {
  const page = usePage.getState();
  const { settings } = page.experiment;
  const usual = Number(recipeOf(page).defaults(tunedFor(settings.task))['solver.kl']);
  const experiment = makeExperiment({ ...settings, choices, 'solver.kl': isLeashed ? usual : 0 });
  if (await open({ experiment, address: 'push' })) await openRun().play();
}

export function BeTheJudge({ scenes }: { readonly scenes: readonly Scene[] }) {
  const settings = usePage(useShallow(comingSettings));
  const [text, setText] = useDraft(
    `choices ${settings.task} ${settings.data ?? ''}`,
    String(settings.choices),
  );
  const choices = readChoices(text);
  const [skipped, setSkipped] = useState<readonly string[]>([]);
  const seen = new Set([...skipped, ...choices.map(pairKey)]);
  const next = pairsIn(scenes).find((each) => !seen.has(pairKey(each)));
  // A pair stays until it is answered, however far the run goes meanwhile.
  const [held, hold] = useState<Choice>();
  const pair = held && !seen.has(pairKey(held)) ? held : next;
  if (pair && pair !== held) hold(pair);
  const canStep = usePage((state) => !state.loading && !state.playing && !isFinished(state));

  function choose(choice: Choice): void {
    const more = writeChoices([...choices, choice]);
    if (more.length <= MOST_CHOICE_CHARACTERS) return setText(more);
    notify(
      'setting',
      'error',
      `A run holds ${MOST_CHOICE_CHARACTERS.toLocaleString('en')} characters of choices, and this one does not fit.`,
    );
  }
  const train = (isLeashed: boolean) => (): void =>
    void trainOn(text, isLeashed).catch((error: unknown) => notify('setting', 'error', messageOf(error)));

  return (
    <section className="be-the-judge" aria-labelledby="judge-title">
      <h2 id="judge-title">Be the judge</h2>
      <p className="note">
        Choose the reply that you like better, for any reason. A reward model will learn your taste, and the
        solver will learn to please it.
      </p>
      {pair ? (
        <fieldset>
          <legend className="aside">{pair[0]}</legend>
          <button type="button" className="choice prose" onClick={() => choose(pair)}>
            {pair[1]}
          </button>
          <button type="button" className="choice prose" onClick={() => choose([pair[0], pair[2], pair[1]])}>
            {pair[2]}
          </button>
        </fieldset>
      ) : (
        <p className="row">
          <Button disabled={!canStep} onClick={() => void openRun().advance('step')}>
            Write some replies to choose from
          </Button>
        </p>
      )}
      <p className="row">
        <output>
          {counted(choices.length, 'choice')} so far{choices.length < ENOUGH && `, of at least ${ENOUGH}`}.
        </output>
        {pair && (
          <LinkButton onClick={() => setSkipped([...skipped, pairKey(pair)])}>Skip this pair</LinkButton>
        )}
        {choices.length > 0 && (
          <LinkButton onClick={() => setText(writeChoices(choices.slice(0, -1)))}>
            Take back the last
          </LinkButton>
        )}
      </p>
      <p className="row">
        <Button primary disabled={choices.length < ENOUGH} onClick={train(false)}>
          Train on my choices
        </Button>
        <Button disabled={choices.length < ENOUGH} onClick={train(true)}>
          The same, with a KL penalty
        </Button>
      </p>
      <Tastes />
    </section>
  );
}
