/** Where a reward model's labels come from: a person's choices, or else the base's. */
import { z } from 'zod';
import { MOST_CHOICE_CHARACTERS, readChoices } from '../../../model/choices.ts';
import { InputError, messageOf } from '../../../model/errors.ts';
import { isHeldOut } from '../../../tasks/split.ts';
import type { OpenTask, Task } from '../../../tasks/task.ts';
import { type Context, within } from '../../recipe.ts';
import { textSetting, type ValuesOf, wholeSetting } from '../../settings.ts';
import { solve, uniformProblems } from '../../shared/sampling.ts';
import type { Tuned } from '../../tuning.ts';
import { judgedDefaults } from './cards.ts';
import {
  BLANK_MODEL,
  pairFeatures,
  type RewardModel,
  refitted,
  rewardModelSchema,
  type Text,
} from './reward-model.ts';
import { guidedJudge, rubricSetting, validateGuide } from './rubrics.ts';
import { compareAll, matchesIn, outcomeOf } from './scoring.ts';

export const labelSettings = {
  ...rubricSetting,
  choices: textSetting(MOST_CHOICE_CHARACTERS, {
    title: 'Your choices',
    description:
      'JSON: a list of [problem, chosen reply, rejected reply]. If there are any, the reward model learns from them alone. The page writes this as you choose.',
  }),
  'reward.pairs': wholeSetting(1, 512, {
    title: 'Pairs for the base to label',
    description:
      'Without your choices, the frozen base compares this many pairs of replies. Ties are dropped.',
  }),
};
export type LabelSettings = ValuesOf<typeof labelSettings>;

/** A reward model is soon exploited, and so needs a stronger KL penalty than a judge does. */
export const labelDefaults = (tuned: Tuned) => ({
  ...judgedDefaults(tuned),
  'solver.kl': 0.3,
  rubric: '',
  choices: '',
  'reward.pairs': 96,
});

/** The choices as the task reads them. It throws at one that is unreadable or held out. */
function ownPairs(setting: string, task: OpenTask): [Text, Text][] {
  return readChoices(setting).map(([typed, chosen, rejected], index) => {
    try {
      const problem = task.readProblem(typed);
      if (isHeldOut(task, problem))
        throw new InputError('its problem is held out, and nothing may learn from it');
      task.checkWords?.(`${chosen} ${rejected}`);
      return [
        { problem, reply: chosen },
        { problem, reply: rejected },
      ];
    } catch (cause) {
      throw new InputError(`choices: in choice ${index + 1}, ${messageOf(cause)}`, { cause });
    }
  });
}

/** Only a file can tell which of its own problems are held out, so those wait for the first step. */
export function validateLabels(settings: LabelSettings, task: Task): string | null {
  try {
    readChoices(settings.choices);
    if (task.kind !== 'game' && task.checkWords) ownPairs(settings.choices, task);
    return validateGuide(settings, task);
  } catch (error) {
    return messageOf(error);
  }
}

/** `source` has the settings that the model was fitted under, and is null before the first step. */
export const labelledSchema = z.object({
  model: rewardModelSchema,
  source: z.object({ choices: z.string(), rubric: z.string() }).nullable(),
});
export type Labelled = z.infer<typeof labelledSchema>;
export const UNLABELLED: Labelled = { model: BLANK_MODEL, source: null };

type LabelContext = Context<LabelSettings & { readonly groupSize: number }>;

/** Pairs of the solver's replies as it now writes them, in the order in which the base puts them. */
async function labelledByBase(context: LabelContext): Promise<[Text, Text][]> {
  const apart = within(context, 'labels');
  const groups = await solve(apart, uniformProblems(apart, context.settings['reward.pairs']), { count: 2 });
  return (await compareAll(apart, guidedJudge(context), matchesIn(groups), null)).flatMap(outcomeOf);
}

/** Fits the reward model afresh if its source of labels has changed. With `wantsMore`, the base labels more pairs. */
export async function relabelled(
  context: LabelContext,
  before: Labelled,
  wantsMore = false,
): Promise<Labelled & { note?: string }> {
  const { choices, rubric } = context.settings;
  const isSame = choices === before.source?.choices && rubric === before.source.rubric;
  const own = ownPairs(choices, context.task);
  if (isSame && (own.length > 0 || !wantsMore)) return before;
  const pairs = own.length > 0 ? own : await labelledByBase(context);
  const model: RewardModel = refitted(
    isSame ? before.model : BLANK_MODEL,
    await pairFeatures(context, guidedJudge(context), pairs),
  );
  const note = `the reward model learnt from ${pairs.length} ${own.length > 0 ? 'of your choices' : 'pairs that the base labelled'}`;
  return { model, source: { choices, rubric }, note };
}
