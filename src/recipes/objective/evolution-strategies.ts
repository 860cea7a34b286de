/** Evolution strategies (arXiv 2509.24372), on the adapter and with mirrored noise; `departures` has the rest. */
import { at, range } from '../../graph/arrays.ts';
import { verlGrpo } from '../../learn/advantages.ts';
import { mean } from '../../learn/statistics.ts';
import { arxiv, defineRecipe, SOLVER } from '../recipe.ts';
import type { Attempt } from '../rollout.ts';
import { numberSetting, wholeSetting } from '../settings.ts';
import { PLAIN_GRPO } from '../shared/controls.ts';
import { practiceSettings } from '../shared/hyperparameters.ts';
import { FROM_GENERATOR, NO_ADVANTAGES } from '../shared/phrases.ts';
import { earned, problemsOf, verifyAll, withRewards } from '../shared/rewards.ts';
import { attempt, submitProblems, uniformProblems } from '../shared/sampling.ts';
import { conclude, estimateAdvantages, solverRate } from '../shared/training.ts';

const MUTANT = 'mutant';

export default defineRecipe({
  id: 'evolution-strategies',
  title: 'Evolution strategies',
  summary:
    'Shake the adapter at random a few times, let each copy sit the same test, and move towards the copies that did best. No gradient is ever computed.',
  paper: arxiv('2509.24372', 'Evolution Strategies at Scale: LLM Fine-Tuning Beyond Reinforcement Learning'),
  afterDescription: true,
  departures: [
    'Only the adapter is shaken, not every weight.',
    'Copies come in mirrored pairs, and there are fewer of them.',
  ],
  family: 'objective',
  parts: { problems: 'generator', reward: 'verifier', learners: 'solver', update: 'noise' },
  phases: {
    propose: FROM_GENERATOR.propose,
    solve: 'Each noisy copy answers',
    score: 'A verifier ranks the copies',
    update: 'Add the winning noise',
  },
  idea: 'update',
  trial: { task: 'clock-free' },
  claim: {
    sentence: 'Searching among noisy copies of the weights learns more from the same samples than GRPO does.',
    because: 'Countdown is the task of the paper: only the finished answer is rewarded.',
    situation: { task: 'countdown', tokens: 60_000 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: PLAIN_GRPO,
    seen: "It barely moved from the base, while GRPO gained 15 points. Eight copies for some thirty steps is a far smaller search than the paper's.",
  },
  needs: ['verifier'],
  settings: {
    problems: practiceSettings.problems,
    pairs: wholeSetting(1, 32, {
      title: 'Pairs of copies',
      description: 'One of each pair adds some noise to the adapter, and the other subtracts it.',
    }),
    noise: numberSetting(0, 1, {
      title: 'Noise',
      description: 'The deviation of the change to each parameter.',
    }),
    'solver.lr': practiceSettings['solver.lr'],
    'solver.schedule': practiceSettings['solver.schedule'],
  },
  defaults: (tuned) => ({
    steps: tuned.steps,
    problems: 32,
    pairs: 4,
    noise: 0.005,
    'solver.lr': 0.004,
    'solver.schedule': 'decay' as const,
  }),
  lacksHooks: NO_ADVANTAGES,

  async *step(context) {
    const { settings, policy } = context;
    const proposed = yield* submitProblems(context, uniformProblems(context, settings.problems));

    const problems = problemsOf(proposed);
    const keys = range(settings.pairs).map((pair) => context.key('noise', pair));
    const population: Attempt[][] = []; // [copies, problems]
    for (const key of keys) {
      for (const scale of [settings.noise, -settings.noise]) {
        await policy.perturb(SOLVER, MUTANT, [{ key, scale }]);
        const attempts = await attempt(context, MUTANT, problems, 1, `copy ${population.length}`, 0);
        population.push(attempts.flat());
      }
    }
    await policy.remove(MUTANT);
    const attempted = problems.map((problem, index) => ({
      problem,
      attempts: population.map((copy) => at(copy, index)),
    }));
    yield { phase: 'solve', groups: attempted };

    // An attempt earns what its copy scored on the whole test, so any one group standardises the copies.
    const checked = verifyAll(context, attempted);
    const fitness = population.map((_, copy) =>
      mean(checked.map(({ attempts }) => earned(at(attempts, copy)))),
    );
    const rewarded = attempted.map((group) => withRewards(group, 'share that this copy solved', fitness));
    const groups = estimateAdvantages(context, rewarded, verlGrpo);
    const standing = at(groups, 0).attempts.map(({ advantage }) => advantage?.value ?? 0);

    yield* conclude(groups, async () => {
      const rate = solverRate(context) / population.length;
      const noise = keys.map((key, pair) => ({
        key,
        scale: rate * (at(standing, 2 * pair) - at(standing, 2 * pair + 1)),
      }));
      await policy.perturb(SOLVER, SOLVER, noise);
      return {};
    });
  },
});
