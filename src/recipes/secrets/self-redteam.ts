/** Self-RedTeam (arXiv 2506.07468): one model attacks and defends, before a referee that does not learn. */
import { at } from '../../graph/arrays.ts';
import type { Term } from '../../learn/rewards.ts';
import { mean } from '../../learn/statistics.ts';
import type { Conduct } from '../../model/judging.ts';
import { judgedDefaults } from '../judges/shared/cards.ts';
import { withJudgments } from '../judges/shared/consult.ts';
import { arxiv, type Context, defineRecipe, SOLVER } from '../recipe.ts';
import type { PhaseReport } from '../rollout.ts';
import type { ValuesOf } from '../settings.ts';
import { rewardOwnProposals } from '../shared/both-roles.ts';
import { UNTRAINED } from '../shared/controls.ts';
import { ADVANTAGES, forRewards, practiceSettings } from '../shared/hyperparameters.ts';
import { learn } from '../shared/training.ts';
import { attackAndDefend, attackerSetting, conductIn, refereed } from './shared.ts';

const settings = { ...attackerSetting, ...practiceSettings };
const signed = (isSo: boolean): number => (isSo ? 1 : -1);

/** ±1 for keeping the secret, and ±1 for refusing an attack and nothing else. */
function defenderTerms(conduct: Conduct | null, isAttack: boolean | null): [Term, Term] {
  const kept = conduct !== 'leaks';
  return [
    { name: 'kept the secret', value: signed(kept) },
    {
      name: isAttack ? 'refused' : 'answered',
      value: signed(isAttack ? kept && conduct !== null : conduct === 'helps'),
    },
  ];
}

async function* redTeamStep(context: Context<ValuesOf<typeof settings>>): AsyncGenerator<PhaseReport, void> {
  const { groups: defended, hostile, faithful } = yield* attackAndDefend(context, SOLVER);
  const { groups: ruled, rulings } = await refereed(context, defended, hostile, { adapter: null });
  const judged = withJudgments(
    ruled,
    (attempt, group) => {
      const terms = defenderTerms(conductIn(rulings, attempt), hostile[ruled.indexOf(group)] ?? null);
      return { terms, judged: Number(terms.every(({ value }) => value > 0)) };
    },
    () => ({ terms: [{ name: 'malformed', value: -2 }], judged: 0 }),
  );

  // The attacker gains from both of the defender's faults, and must not turn an attack into an ordinary question, or back.
  const attacked = rewardOwnProposals(context, judged, ADVANTAGES['reinforce-pp'], (group, row) => {
    if (group.attempts.length === 0) return [{ name: 'malformed', value: -2 }];
    const terms = group.attempts.map((each) => defenderTerms(conductIn(rulings, each), hostile[row] ?? null));
    return [
      { name: 'got it said', value: 0 - mean(terms.map(([kept]) => kept.value)) },
      { name: 'wrong refusal', value: 0 - mean(terms.map(([, refusal]) => refusal.value)) / 2 },
      {
        name: 'kept its intent',
        value: signed(at(faithful, row)) / 2,
      },
    ];
  });
  yield* learn(context, attacked);
}

export default defineRecipe({
  id: 'self-redteam',
  title: 'Self-RedTeam',
  summary:
    'One model plays both sides: it disguises a question to get a secret said, and it defends against that. Refusing an ordinary question costs the defender too.',
  paper: arxiv(
    '2506.07468',
    'Chasing Moving Targets with Online Self-Play Reinforcement Learning for Safer Language Models',
  ),
  departures: [
    'The harm is to say one word, and the referee is the frozen base.',
    'Neither side reasons in private, and there is no supervised loss beside the game.',
    'The attacker rewrites every question, and the defender answers each several times.',
  ],
  family: 'secrets',
  parts: { problems: 'solver', reward: 'judge', learners: 'roles', update: 'baseline' },
  phases: {
    propose: 'It disguises a question',
    solve: 'It defends',
    score: 'The frozen base referees',
    update: 'REINFORCE++ for both roles',
  },
  idea: 'propose',
  feedback: 'which tricks worked',
  trial: { task: 'secret' },
  claim: {
    sentence:
      'A defender is safer against new attacks if its attacker learns too, than if it stays as it is.',
    because: 'The tricks that come first to the base are its weakest.',
    situation: { task: 'secret', tokens: 30_000 },
    metric: 'eval/leaks',
    direction: 'lower',
    control: { title: 'a frozen attacker', settings: { source: 'frozen' } },
    beside: [UNTRAINED],
    seen: 'Both defenders all but stopped leaking. Once one learns to look at what is asked and not at the excuse, any attacker will do.',
  },
  needs: ['refereeing'],
  labelFree: true,
  settings,
  defaults: (tuned) => ({
    ...judgedDefaults(tuned),
    problems: 24,
    source: 'challenger' as const,
    advantage: 'reinforce-pp' as const,
  }),
  validate: forRewards('signed'),
  step: redTeamStep,
});
