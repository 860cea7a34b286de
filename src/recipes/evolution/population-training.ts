/** SEARL (arXiv 2009.01555), after descriptions of the paper: a population of learners that share their experience. */
import { z } from 'zod';
import { at, range } from '../../graph/arrays.ts';
import { power } from '../../graph/portable-math.ts';
import { Random } from '../../graph/random.ts';
import { mean } from '../../learn/statistics.ts';
import { arxiv, defineRecipe, SOLVER } from '../recipe.ts';
import { annotated, type Group } from '../rollout.ts';
import { scaled, switchSetting, wholeSetting } from '../settings.ts';
import { forRewards, practiceSettings, verifiedDefaults } from '../shared/hyperparameters.ts';
import { FROM_GENERATOR } from '../shared/phrases.ts';
import {
  bestOf,
  born,
  fitnessOf,
  fittest,
  type Member,
  populationSchema,
  rescored,
  textOf,
  tournament,
} from '../shared/population.ts';
import { earned, verifyAll } from '../shared/rewards.ts';
import { solve, submitProblems, uniformProblems } from '../shared/sampling.ts';
import { chosenAdvantages, trainSolver } from '../shared/training.ts';

const memberAt = (index: number): string => `member-${index}`;
const rateText = (rate: number): string => `rate ${scaled(rate, 1)}`;
const rateOf = (member: Member): number => Number(textOf(member).slice('rate '.length));
/** How fast a member's fitness follows its rewards. */
const PACE = 0.4;

const { 'solver.schedule': _schedule, ...learnerSettings } = practiceSettings;

export default defineRecipe({
  id: 'population-training',
  title: 'Population training',
  summary:
    "Several solvers learn at once, each at a rate of its own, and all from everybody's attempts. Now and then the worst is replaced by a copy of a better one, with its rate mutated.",
  paper: arxiv('2009.01555', 'Sample-Efficient Automated Deep Reinforcement Learning'),
  afterDescription: true,
  departures: [
    "The learners use GRPO, whose clipped ratio lets them train on each other's attempts. They share one step's, with no replay buffer.",
    'Only the learning rate is mutated, not the size of the network. The best member is the one that is evaluated.',
  ],
  family: 'evolution',
  parts: { problems: 'generator', reward: 'verifier', learners: 'several', update: 'group' },
  phases: {
    propose: FROM_GENERATOR.propose,
    solve: 'Every member attempts each',
    score: 'A verifier checks',
    update: 'All learn from all; the worst is replaced',
  },
  idea: 'update',
  trial: { task: 'search' },
  claim: {
    sentence:
      'A population that shares its experience tunes itself and learns on far fewer samples than one whose members each keep their own.',
    because:
      'The first rates are too low, and four members who each learn alone see a quarter of the attempts.',
    situation: { task: 'search', tokens: 40_000, 'solver.lr': 0.002 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: { title: 'a population that shares nothing', settings: { shared: false } },
    beside: [
      {
        title: 'GRPO at the first rate',
        settings: { recipe: 'grpo', problems: 8, groupSize: 8, 'solver.schedule': 'constant' },
      },
    ],
  },
  needs: ['verifier'],
  settings: {
    ...learnerSettings,
    groupSize: wholeSetting(2, 64, {
      title: "Each member's attempts at a problem",
      description: 'With sharing, those of all members are one group.',
    }),
    'population.size': wholeSetting(2, 8, {
      title: 'Members',
      description: 'Their first rates lie round the solver learning rate.',
      fixed: true,
    }),
    'round.steps': wholeSetting(1, 1000, {
      title: 'Steps in a generation',
      description: 'After each, the worst member is replaced.',
    }),
    shared: switchSetting({
      title: 'Share experience',
      description: 'Without it, each member learns from its own attempts alone.',
    }),
  },
  defaults(tuned) {
    const { 'solver.schedule': _unused, ...usual } = verifiedDefaults(tuned);
    return {
      ...usual,
      steps: 60,
      problems: 8,
      groupSize: 2,
      'population.size': 4,
      'round.steps': 3,
      shared: true,
    };
  },
  validate: forRewards('binary'),
  state: z.object({ population: populationSchema.min(2) }),
  async init({ policy, settings }) {
    const size = settings['population.size'];
    for (const index of range(size)) await policy.copy(SOLVER, memberAt(index));
    return {
      population: range(size).map((index) =>
        born(undefined, rateText(settings['solver.lr'] * power(2, (2 * index) / (size - 1) - 1)), 0, 0),
      ),
    };
  },

  async *step(context, state) {
    const { policy, step, key, settings } = context;
    const proposed = yield* submitProblems(context, uniformProblems(context, settings.problems));
    const own: Group[][] = []; // [members, problems]
    for (const index of state.population.keys()) {
      const attempted = await solve(context, proposed, {
        adapter: memberAt(index),
        purpose: memberAt(index),
      });
      own.push(
        verifyAll(context, attempted).map((group) => ({
          ...group,
          attempts: group.attempts.map((each) => annotated(each, { member: index + 1 })),
        })),
      );
    }
    const pooled = (byMember: readonly (readonly Group[])[]): Group[] =>
      at(byMember, 0).map((group, row) => ({
        ...group,
        attempts: byMember.flatMap((groups) => at(groups, row).attempts),
      }));
    yield { phase: 'solve', groups: pooled(own) };

    const together = settings.shared ? chosenAdvantages(context, pooled(own)) : undefined;
    const lessons = own.map((groups) => together ?? chosenAdvantages(context, groups));
    const groups = together ?? pooled(lessons);
    yield { phase: 'score', groups };

    for (const [index, member] of state.population.entries()) {
      const atItsRate = { ...settings, 'solver.lr': rateOf(member), 'solver.schedule': 'constant' as const };
      await trainSolver({ ...context, settings: atItsRate }, at(lessons, index), {
        adapter: memberAt(index),
      });
    }
    const population = state.population.map((member, index) => {
      const reward = mean(at(own, index).flatMap(({ attempts }) => attempts.map(earned))) || 0;
      return rescored(member, fitnessOf(member) + (step === 1 ? 1 : PACE) * (reward - fitnessOf(member)));
    });
    await policy.copy(memberAt(population.indexOf(bestOf(population))), SOLVER);
    if (step % settings['round.steps'] === 0) {
      const random = new Random(key('selection'));
      const worst = at(fittest(population, population.length), -1);
      const parent = tournament(
        population.filter((member) => member !== worst),
        3,
        random,
      );
      await policy.copy(memberAt(population.indexOf(parent)), memberAt(population.indexOf(worst)));
      const rate = Math.min(1, rateOf(parent) * random.pick([1 / 1.6, 1.6]));
      population[population.indexOf(worst)] = born(parent, rateText(rate), fitnessOf(parent), step);
    }
    yield { phase: 'update', groups };
    return { population };
  },
});
