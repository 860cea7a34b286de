/** CoERL (arXiv 2404.14763), after descriptions of the paper. */

import { at, range } from '../../graph/arrays.ts';
import { Random } from '../../graph/random.ts';
import { verlGrpo } from '../../learn/advantages.ts';
import { mean } from '../../learn/statistics.ts';
import { arxiv, defineRecipe, SOLVER } from '../recipe.ts';
import { annotated, type Group } from '../rollout.ts';
import { numberSetting, wholeSetting } from '../settings.ts';
import { forRewards, practiceSettings, verifiedDefaults } from '../shared/hyperparameters.ts';
import { FROM_GENERATOR } from '../shared/phrases.ts';
import { earned, verifyAll } from '../shared/rewards.ts';
import { solve, submitProblems, uniformProblems } from '../shared/sampling.ts';
import { chosenAdvantages, conclude, trainSolver } from '../shared/training.ts';

const MUTANT = 'mutant';
/** How many parts the parameters may be dealt into. */
const PARTS = [2, 3, 4];

const { groupSize: _groupSize, ...learnerSettings } = practiceSettings;

export default defineRecipe({
  id: 'coerl',
  title: 'CoERL',
  summary:
    'Deal the parameters into a few parts, and improve one part at a time by trying noisy copies of it. What those copies did is then used again, for a gradient step on the whole.',
  paper: arxiv('2404.14763', 'Evolutionary Reinforcement Learning via Cooperative Coevolution'),
  afterDescription: true,
  departures: [
    'Only the adapter is shaken, and copies come in mirrored pairs.',
    "The gradient step is GRPO on this step's attempts, not SAC on a replay buffer.",
  ],
  family: 'evolution',
  parts: { problems: 'generator', reward: 'verifier', learners: 'solver', update: 'noise' },
  phases: {
    propose: FROM_GENERATOR.propose,
    solve: 'Part by part: noisy copies, then a move',
    score: 'All their attempts are compared',
    update: 'GRPO on the same attempts',
  },
  idea: 'solve',
  trial: { task: 'search' },
  claim: {
    sentence:
      'Evolving a policy part by part, and learning from the same experience by gradients too, beats either alone.',
    because: 'The harder half of that claim is tested: that the evolution adds something to the gradients.',
    situation: { task: 'search', tokens: 25_000 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: { title: 'the gradient step alone', settings: { noise: 0, 'evolution.lr': 0 } },
    beside: [{ title: 'the evolution alone', settings: { 'solver.frozen': true } }],
  },
  needs: ['verifier'],
  settings: {
    ...learnerSettings,
    pairs: wholeSetting(1, 32, {
      title: 'Pairs of copies for each part',
      description: 'One of each pair adds some noise to the part, and the other subtracts it.',
    }),
    noise: numberSetting(0, 1, {
      title: 'Noise',
      description: 'The deviation of the change to each parameter.',
    }),
    'evolution.lr': numberSetting(0, 1, {
      title: 'Evolution rate',
      description: 'How far a part moves towards its better copies.',
    }),
  },
  defaults(tuned) {
    const { groupSize: _unused, ...usual } = verifiedDefaults(tuned);
    return {
      ...usual,
      steps: 50,
      problems: 8,
      'solver.schedule': 'constant' as const,
      pairs: 1,
      noise: 0.005,
      'evolution.lr': 0.002,
    };
  },
  validate: forRewards('binary'),

  async *step(context) {
    const { policy, key, settings } = context;
    const proposed = yield* submitProblems(context, uniformProblems(context, settings.problems));
    const once = { ...context, settings: { groupSize: 1 } };
    const of = new Random(key('parts')).pick(PARTS);
    const tried: Group[][] = []; // [copies, problems]
    for (const index of range(of)) {
      const part = { key: key('dealing'), index, of };
      const noises = range(settings.pairs).flatMap((pair) =>
        [1, -1].map((sign) => ({ key: key('noise', index, pair), sign })),
      );
      const fitness: number[] = [];
      for (const noise of noises) {
        await policy.perturb(SOLVER, MUTANT, [{ key: noise.key, scale: noise.sign * settings.noise, part }]);
        const groups = verifyAll(
          context,
          await solve(once, proposed, { adapter: MUTANT, purpose: `copy ${tried.length}` }),
        );
        fitness.push(mean(groups.flatMap(({ attempts }) => attempts.map(earned))) || 0);
        tried.push(
          groups.map((group) => ({
            ...group,
            attempts: group.attempts.map((each) => annotated(each, { part: index + 1 })),
          })),
        );
      }
      // The next part's copies start from this move, which is what makes the parts cooperate.
      const standing = at(verlGrpo([fitness]), 0);
      const rate = settings['evolution.lr'] / noises.length;
      await policy.perturb(
        SOLVER,
        SOLVER,
        noises.map((noise, copy) => ({
          key: noise.key,
          scale: rate * noise.sign * at(standing, copy).value,
          part,
        })),
      );
    }
    await policy.remove(MUTANT);
    const rewarded = proposed.map((group, row) => ({
      ...group,
      attempts: tried.flatMap((groups) => at(groups, row).attempts),
    }));
    yield { phase: 'solve', groups: rewarded, note: `the parameters were dealt into ${of} parts` };

    const groups = chosenAdvantages(context, rewarded);
    yield* conclude(groups, () =>
      trainSolver({ ...context, settings: { ...settings, groupSize: tried.length } }, groups),
    );
  },
});
