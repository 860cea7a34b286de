/** SCOPE (arXiv 2605.31433): a challenger asks about a document, and the frozen base writes a rubric from it and grades the solver. */
import { at } from '../../graph/arrays.ts';
import { shown, type Term } from '../../learn/rewards.ts';
import { mean } from '../../learn/statistics.ts';
import { arxiv, CHALLENGER, type Context, defineRecipe, SOLVER } from '../recipe.ts';
import type { Group, PhaseReport } from '../rollout.ts';
import { numberSetting, type ValuesOf } from '../settings.ts';
import {
  ADVANTAGES,
  CHALLENGER_DEFAULTS,
  challengerSettings,
  forRewards,
  solverSettings,
} from '../shared/hyperparameters.ts';
import { earned, skippedIf } from '../shared/rewards.ts';
import { propose, rollOut } from '../shared/sampling.ts';
import {
  chosenAdvantages,
  conclude,
  rewardProposals,
  trainChallenger,
  trainSolver,
} from '../shared/training.ts';
import { judgedDefaults } from './shared/cards.ts';
import { drafted, graded } from './shared/rubrics.ts';

const { 'challenger.repetition': _repetition, ...asking } = challengerSettings;
const settings = {
  ...asking,
  ...solverSettings,
  'rubric.sure': numberSetting(0, 1, {
    title: 'Quality gate',
    description:
      'A question counts only if the judge gives its rubric at least this chance. At 0 it also grades by guesses.',
  }),
  'score.band': numberSetting(0, 0.5, {
    title: 'Band of scores',
    description: 'The solver skips a question unless its mean score is within this of a half.',
  }),
};

const meanScore = ({ attempts }: Group): number => mean(attempts.map(earned));

/** Highest where the solver earns half of the rubric. A question that has no rubric fails the gate. */
function frontier(group: Group, rubric: readonly string[]): Term[] {
  if (group.problem === null) return [{ name: 'malformed', value: -1 }];
  if (rubric.length === 0 || group.attempts.length === 0) return [{ name: 'no rubric', value: 0 }];
  const score = meanScore(group);
  return [
    { name: 'difficulty', value: 1 - Math.abs(2 * score - 1), working: `1 − |2 × ${shown(score)} − 1|` },
  ];
}

async function* scopeStep(context: Context<ValuesOf<typeof settings>>): AsyncGenerator<PhaseReport, void> {
  const attempted = yield* rollOut(context, await propose(context));

  // The judge never learns. It reads the document to write the rubric, and then grades by the rubric alone.
  const { groups: withRubrics, rubrics } = await drafted(
    context,
    attempted,
    null,
    0,
    context.settings['rubric.sure'],
  );
  yield { phase: 'rubric', groups: withRubrics };
  const judged = await graded(context, { groups: withRubrics, rubrics }, null);

  const asked = rewardProposals(judged, ADVANTAGES.grpo, (group, row) => frontier(group, at(rubrics, row)));
  const isInBand = (group: Group): boolean =>
    Math.abs(meanScore(group) - 0.5) <= context.settings['score.band'];
  const groups = chosenAdvantages(
    context,
    asked.map((group) =>
      skippedIf(group, isInBand(group) ? null : 'it was too easy or too hard, or had no rubric'),
    ),
  );
  yield* conclude(groups, async () => ({
    ...(await trainSolver(context, groups)),
    ...(await trainChallenger(context, groups)),
  }));
}

export default defineRecipe({
  id: 'scope',
  title: 'SCOPE',
  summary:
    'A challenger writes questions about a passage, and earns most where the solver is right half of the time. The frozen base reads the passage, writes a rubric for each question, and grades by it.',
  paper: arxiv('2605.31433', 'SCOPE: Self-Play via Co-Evolving Policies for Open-Ended Tasks'),
  departures: [
    'The solver is given the passage, and does not search for it. A rubric has one criterion.',
    'Both players learn at every step, and not in turns. There is no penalty for length.',
    'A question passes the gate if the judge is sure of its rubric. The authors ask the judge about its quality.',
  ],
  family: 'judges',
  parts: { problems: 'challenger', reward: 'judge', learners: 'pair', update: 'group' },
  phases: {
    propose: 'A question about a passage',
    solve: 'Several answers to each',
    rubric: 'The frozen base writes a rubric',
    score: 'It grades by the rubric',
    update: 'GRPO for both',
  },
  idea: 'rubric',
  feedback: 'how near the score was to a half',
  trial: { task: 'reading' },
  claim: {
    sentence:
      "A challenger that learns keeps its questions at the solver's frontier, and so teaches more than a frozen one.",
    because:
      'Of five forms of question, there is only one that the base misreads and can still write a sure rubric for.',
    situation: { task: 'reading', tokens: 20_000 },
    seeds: 8,
    metric: 'eval/greedy',
    direction: 'higher',
    control: { title: 'a frozen challenger', settings: { source: 'frozen' } },
    seen: 'Both gained about five points, and ended level. Only one form of question has anything to teach, and a frozen challenger asks it often enough.',
  },
  needs: ['passages'],
  labelFree: true,
  settings,
  defaults: (tuned) => ({
    ...CHALLENGER_DEFAULTS,
    ...judgedDefaults(tuned),
    'challenger.kl': 0.1,
    'rubric.sure': 0.9,
    'score.band': 0.3,
  }),
  validate: forRewards('positive'),
  players: [SOLVER, CHALLENGER],
  step: scopeStep,
});
