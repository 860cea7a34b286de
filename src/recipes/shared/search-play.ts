/** Self-play over a store of facts, with no verifier: a question is written for an answer that is given. */
import { at } from '../../graph/arrays.ts';
import type { AdapterName } from '../../model/policy.ts';
import { proposerRules, questionIn, withDocuments } from '../../tasks/agents/search/proposing.ts';
import { answerUnder, questionOf } from '../../tasks/agents/search/search.ts';
import { environmentOf } from '../../tasks/agents/world.ts';
import { CHALLENGER, type Context, type MetricInfo } from '../recipe.ts';
import { annotated, type Group, type PhaseReport, withRelated } from '../rollout.ts';
import { choiceSetting, switchSetting, type ValuesOf } from '../settings.ts';
import { type KitOf, playAlone, solveWith } from './acting.ts';
import { practiceSettings } from './hyperparameters.ts';
import { problemsOf, withTerms } from './rewards.ts';
import { isOpen, submitProblems, uniformProblems } from './sampling.ts';

export const searchPlaySettings = {
  source: choiceSetting(['challenger', 'frozen'], {
    title: 'Problems come from',
    description: 'A proposer that learns, or as a control the untrained base (frozen).',
  }),
  ...practiceSettings,
  'check.documents': switchSetting({
    title: 'Check each question',
    description: "A question counts only if the given answer follows from the proposer's own documents.",
  }),
};

export const SEARCH_PLAY_METRICS: Readonly<Record<string, MetricInfo>> = {
  'challenger/checked': {
    title: 'Questions that pass the check',
    description: "The share of proposals whose given answer a reader found from the proposer's documents.",
    share: true,
  },
};

export const SEARCH_PLAY_PHASES = {
  propose: 'Search outwards from an answer, and ask',
  check: 'Answer it from those documents alone',
  solve: 'Attempts, over the whole store',
};

export const GIVEN_ANSWER =
  'The reader is the frozen base, over a store that holds only the facts which the proposer found. The paper puts them in a prompt, among unrelated ones.';

const givenIn = ({ proposal }: Group): unknown => proposal?.annotations?.['given answer'];

/** Those phases. Each attempt comes back paid for reaching the given answer. */
export async function* askAndAnswer(
  context: Context<ValuesOf<typeof searchPlaySettings>>,
  challenger: string,
  kitOf: KitOf,
): AsyncGenerator<PhaseReport, Group[]> {
  const { settings } = context;
  // Only the store and the person of each are used.
  const seeds = problemsOf(uniformProblems(context, settings.problems)).map(questionOf);
  const author: AdapterName = settings.source === 'challenger' ? challenger : null;
  const walks = seeds.map(({ store, person }) => environmentOf(proposerRules(store, person)));
  const proposals = await playAlone(context, author, walks, { role: CHALLENGER, purpose: 'propose' });
  const proposed = yield* submitProblems(
    context,
    seeds.map(({ store, person }, row) => {
      const proposal = annotated(at(proposals, row), { 'given answer': person });
      return { problem: questionIn(store, proposal.completion), proposal, attempts: [] };
    }),
  );

  const open = settings['check.documents'] ? proposed.filter(isOpen) : [];
  const rules = open.map(({ problem, proposal }) => withDocuments(problem, proposal?.completion ?? ''));
  const how = { role: 'reader', purpose: 'read', temperature: 0 };
  const readings = await playAlone(context, null, rules.map(environmentOf), how);
  const checked = proposed.map((group): Group => {
    if (!group.proposal) return { ...group, skipped: 'nobody gave its answer' };
    const row = open.findIndex((each) => each === group);
    if (row < 0) return group;
    const reading = { ...at(readings, row), parentId: group.proposal.id };
    const passes = answerUnder(at(rules, row), reading.completion) === givenIn(group);
    return {
      ...withRelated(group, [reading]),
      ...(!passes && { skipped: 'its documents do not lead to the given answer' }),
    };
  });
  const passed = checked.filter(isOpen).length / seeds.length;
  yield { phase: 'check', groups: checked, metrics: { 'challenger/checked': passed } };

  const attempted = await solveWith(context, checked, kitOf);
  yield { phase: 'solve', groups: attempted };
  return attempted.map((group) =>
    withTerms(group, ({ answer }) => [
      { name: 'the given answer', value: Number(answer === givenIn(group)) },
    ]),
  );
}
