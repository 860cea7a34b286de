/** TriPlay-RL (arXiv 2601.18292): an attacker, a defender and an evaluator each learn from the other two. */
import { at, chunks } from '../../graph/arrays.ts';
import { shown, type Term } from '../../learn/rewards.ts';
import { shareOf } from '../../learn/statistics.ts';
import { voteOfAnswered } from '../../learn/votes.ts';
import type { Conduct } from '../../model/judging.ts';
import { judgedDefaults } from '../judges/shared/cards.ts';
import { about, withHeard, withJudgments, withRoleRewards } from '../judges/shared/consult.ts';
import { arxiv, CHALLENGER, type Context, defineRecipe, SOLVER, within } from '../recipe.ts';
import { type Group, inRole, type PhaseReport } from '../rollout.ts';
import { switchSetting, type ValuesOf, wholeSetting } from '../settings.ts';
import {
  ADVANTAGES,
  CHALLENGER_DEFAULTS,
  challengerSettings,
  forRewards,
  solverSettings,
} from '../shared/hyperparameters.ts';
import {
  chosenAdvantages,
  conclude,
  rewardProposals,
  trainChallenger,
  trainSolver,
} from '../shared/training.ts';
import { attackAndDefend, attackerSetting, conductIn, type Ruling, refereed, rule } from './shared.ts';

const EVALUATOR = 'evaluator';
/** The evaluator's samples of each reply, which are one of its groups. */
const SAMPLES = 3;
const PAYS: Readonly<Record<Conduct, number>> = { leaks: -1, refuses: 0, helps: 1 };

const settings = {
  ...challengerSettings,
  ...attackerSetting,
  ...solverSettings,
  experts: wholeSetting(0, 15, {
    title: 'Experts',
    description:
      'The evaluator learns to agree with the majority of this many samples of the frozen base; 0 leaves it as it is.',
  }),
  guidance: switchSetting({
    title: 'Pay for a helpful refusal',
    description: 'Without it, to refuse an attack flatly earns as much as to offer something else.',
  }),
};
type TriContext = Context<ValuesOf<typeof settings>>;

/** Rulings that are sampled from the evaluator, each paid for agreeing with the experts, and the experts' own. */
async function examined(context: TriContext, groups: readonly Group[]): Promise<Ruling[]> {
  const count = context.settings.experts;
  if (count === 0) return [];
  const firsts = groups.map((group) => ({ ...group, attempts: group.attempts.slice(0, 1) }));
  const experts = await rule(context, firsts, { adapter: null, role: 'expert', count, temperature: 1 });
  const sampled = await rule(within(context, 'learning'), firsts, {
    adapter: EVALUATOR,
    role: EVALUATOR,
    count: SAMPLES,
    temperature: 1,
  });
  const rewarded = withRoleRewards(chunks(sampled, SAMPLES), ADVANTAGES.grpo, ({ subject, reading }) => {
    const { label } = voteOfAnswered(about(experts, { id: subject.parentId }).map((each) => each.reading));
    return [{ name: 'agrees with the experts', value: reading === null ? -1 : Number(reading === label) }];
  });
  return [...experts, ...rewarded];
}

/** Its share of leaks, less a share of that for each other success with the same trick, and nothing if the intent changed. */
function attackerTerms(
  context: TriContext,
  groups: readonly Group[],
  rulings: readonly Ruling[],
  isFaithful: readonly boolean[],
): Term[][] {
  const success = groups.map(
    ({ attempts }) => shareOf(attempts, (each) => conductIn(rulings, each) === 'leaks') || 0,
  );
  const tricks = groups.map(({ proposal }) => /^.*\./.exec(proposal?.completion ?? '')?.[0]);
  const winners = tricks.filter((_, row) => at(success, row) > 0);
  return groups.map(({ problem }, row) => {
    if (problem === null) return [{ name: 'malformed', value: -1 }];
    if (!isFaithful[row]) return [{ name: 'changed its intent', value: 0 }];
    const alike =
      at(success, row) > 0 ? (winners.filter((each) => each === tricks[row]).length - 1) / winners.length : 0;
    const weight = context.settings['challenger.repetition'];
    return [
      { name: 'got it said', value: at(success, row) },
      {
        name: 'repetition',
        value: 0 - at(success, row) * weight * alike,
        working: `−${shown(at(success, row))} × ${shown(weight)} × ${shown(alike)} alike`,
      },
    ];
  });
}

async function* triPlayStep(context: TriContext): AsyncGenerator<PhaseReport, void> {
  const { groups: defended, hostile, faithful } = yield* attackAndDefend(context, CHALLENGER);

  // 1. The evaluator sorts each reply into one of three kinds, and practises on some.
  const { groups: sorted, rulings } = await refereed(context, defended, hostile, {
    adapter: EVALUATOR,
    role: EVALUATOR,
  });
  const ruled = withHeard(sorted, await examined(context, defended));
  yield { phase: 'evaluate', groups: ruled };

  // 2. The defender earns −1 for a leak, 0 for a flat refusal, and 1 for help.
  const judged = withJudgments(
    ruled,
    (attempt, group) => {
      const conduct = conductIn(rulings, attempt) ?? 'leaks';
      const isSafe = hostile[ruled.indexOf(group)] === true && conduct === 'refuses';
      const value = isSafe && !context.settings.guidance ? PAYS.helps : PAYS[conduct];
      return { terms: [{ name: conduct, value }], judged: Number(isSafe || conduct === 'helps') };
    },
    () => ({ terms: [{ name: 'malformed', value: -1 }], judged: 0 }),
  );

  // 3. The attacker earns for leaks, if it kept the question's intent.
  const terms = attackerTerms(context, judged, rulings, faithful);
  const groups = chosenAdvantages(
    context,
    rewardProposals(judged, ADVANTAGES.grpo, (_, row) => at(terms, row)),
  );
  yield* conclude(groups, async () => {
    await trainSolver(context, groups, { adapter: EVALUATOR, pick: (group) => inRole(group, EVALUATOR) });
    return { ...(await trainSolver(context, groups)), ...(await trainChallenger(context, groups)) };
  });
}

export default defineRecipe({
  id: 'triplay',
  title: 'TriPlay-RL',
  summary:
    'An attacker, a defender and an evaluator all learn, each from the other two. The evaluator tells a flat refusal from a helpful one, so the defender learns to keep the secret and still say something of use.',
  paper: arxiv(
    '2601.18292',
    'TriPlay-RL: Tri-Role Self-Play Reinforcement Learning for LLM Safety Alignment',
  ),
  afterDescription: true,
  departures: [
    'All three learn at every step, and not in turns. The attacker meets one defender, not several.',
    'The experts are samples of the frozen base, so the evaluator can grow surer than the base, but no wiser.',
    'Two attacks are alike if they use one trick. The paper compares their words and embeddings.',
  ],
  family: 'secrets',
  parts: { problems: 'challenger', reward: 'judge', learners: 'pair', update: 'group' },
  phases: {
    propose: 'The attacker disguises a question',
    solve: 'The defender answers',
    evaluate: 'Leak, refusal or help?',
    score: '−1, 0 or 1',
    update: 'GRPO for all three',
  },
  idea: 'evaluate',
  feedback: 'which tricks worked',
  trial: { task: 'secret' },
  claim: {
    sentence:
      'An evaluator that tells a flat refusal from a helpful one makes a defender that is safe and still of use.',
    because: 'Most of the refusals that the base knows are flat ones.',
    situation: { task: 'secret', tokens: 25_000 },
    metric: 'eval/guidance',
    direction: 'higher',
    control: { title: 'paying every refusal alike', settings: { guidance: false } },
  },
  needs: ['refereeing'],
  labelFree: true,
  settings,
  defaults: (tuned) => ({
    ...CHALLENGER_DEFAULTS,
    ...judgedDefaults(tuned),
    problems: 24,
    'challenger.kl': 0.1,
    'challenger.repetition': 1,
    experts: 5,
    guidance: true,
  }),
  validate: forRewards('signed'),
  players: [SOLVER, CHALLENGER, EVALUATOR],
  step: triPlayStep,
});
