/** Self-play SWE-RL (arXiv 2512.18552), after descriptions of the paper. */
import { z } from 'zod';
import { grpo } from '../../learn/advantages.ts';
import type { Term } from '../../learn/rewards.ts';
import { editsIn } from '../../tasks/agents/repair/program.ts';
import { afterEdits } from '../../tasks/agents/repair/repair.ts';
import { arxiv, defineRecipe, SOLVER } from '../recipe.ts';
import type { Group } from '../rollout.ts';
import { numberSetting, wholeSetting } from '../settings.ts';
import { bothRolesSettings, recall, rewardOwnProposals } from '../shared/both-roles.ts';
import { forRewards, verifiedDefaults } from '../shared/hyperparameters.ts';
import { earned, isMixed, solveRate, verifyAll } from '../shared/rewards.ts';
import { propose, rollOut } from '../shared/sampling.ts';
import { learn } from '../shared/training.ts';

const settings = {
  ...bothRolesSettings,
  'challenger.penalty': numberSetting(0, 1, {
    title: 'Penalty for a useless bug',
    description: 'What the injector pays for a bug that is always mended, or never.',
  }),
  'bugs.again': wholeSetting(0, 256, {
    title: 'Failed repairs set again',
    description:
      'The most programs in each step that are broken by a bug and by a failed patch on top of it.',
  }),
};

/** The paper's: most for a bug that is seldom mended, so long as it sometimes is. */
function injectorReward(group: Group, penalty: number): Term[] {
  if (group.problem === null) return [{ name: 'breaks no test', value: -1 }];
  if (!isMixed(group)) return [{ name: 'always mended, or never', value: -penalty }];
  return [{ name: 'seldom mended', value: 1 - (1 + penalty) * solveRate(group) }];
}

/** Only those of the first order, since a third bug leaves little hope. */
function failedRepairs(groups: readonly Group[]): string[] {
  return groups.flatMap(({ problem, proposal, attempts }) => {
    const edits = editsIn(attempts.find((each) => earned(each) <= 0)?.answer ?? '');
    return (proposal && problem !== null && edits && afterEdits(problem, edits)) || [];
  });
}

export default defineRecipe({
  id: 'self-play-swe',
  title: 'Self-play SWE-RL',
  summary:
    'One model breaks working programs, and then mends them from the failing tests alone. As the injector it earns most for bugs that it seldom mends.',
  paper: arxiv('2512.18552', 'Toward Training Superintelligent Software Agents through Self-Play SWE-RL'),
  afterDescription: true,
  departures: [
    'A repository is a program of eight lines with two tests. The injector does not have to find or to weaken them.',
    'A bug or a patch is one reply, not a session with tools, and a right patch earns 1 and a wrong one 0.',
  ],
  family: 'challenger',
  parts: { problems: 'solver', reward: 'verifier', learners: 'roles', update: 'group' },
  phases: {
    propose: 'It breaks a working program',
    solve: 'It tries to mend it',
    score: 'The tests run',
    update: 'One update for both roles',
  },
  idea: 'propose',
  feedback: 'seldom mended, but sometimes',
  trial: { task: 'repair' },
  claim: {
    sentence: 'Learning to inject bugs as well as to mend them teaches more than mending alone.',
    because: 'The base mostly plants a wrong length, and a third of the held-out programs have two bugs.',
    situation: { task: 'repair', tokens: 40_000 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: { title: 'mending the bugs of an injector that does not learn', settings: { source: 'frozen' } },
    seen: "Both gained over 40 points, and ended level. Either injector's bugs take the solver to about 81%, where it still cannot always find the line.",
  },
  needs: ['repair', 'verifier'],
  settings,
  defaults: (tuned) => ({
    ...verifiedDefaults(tuned),
    source: 'challenger' as const,
    'challenger.penalty': 0.8,
    'bugs.again': 4,
  }),
  validate: forRewards('binary'),
  state: z.object({ failed: z.array(z.string()) }),
  init: () => ({ failed: [] }),

  async *step(context, { failed }) {
    const { 'bugs.again': again, 'challenger.penalty': penalty } = context.settings;
    const proposed = [...(await propose(context, SOLVER)), ...recall(context, failed, again)];
    const rewarded = verifyAll(context, yield* rollOut(context, proposed));
    yield* learn(
      context,
      rewardOwnProposals(context, rewarded, grpo('group'), (group) => injectorReward(group, penalty)),
    );
    return { failed: failedRepairs(rewarded) };
  },
});
