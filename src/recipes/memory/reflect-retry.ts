/** Reflect, Retry, Reward (arXiv 2505.24726), after descriptions of the paper. */

import { at } from '../../graph/arrays.ts';
import { isRight } from '../../tasks/task.ts';
import { arxiv, defineRecipe, type Sampler, SOLVER } from '../recipe.ts';
import { inRole, type Rollout } from '../rollout.ts';
import {
  act,
  actingDefaults,
  type KitOf,
  REFLECTOR,
  reflectOn,
  withChildren,
  worldOf,
} from '../shared/acting.ts';
import { ADVANTAGES, forRewards, practiceSettings } from '../shared/hyperparameters.ts';
import { FROM_GENERATOR, NO_ADVANTAGES } from '../shared/phrases.ts';
import { earned, roleAdvantages, verifyAll } from '../shared/rewards.ts';
import { oneByOne } from '../shared/rounds.ts';
import { attempt, isOpen, rollOut } from '../shared/sampling.ts';
import { conclude, trainSolver } from '../shared/training.ts';

const RETRY = 'retry';

interface Failure {
  readonly problem: string;
  readonly attempt: Rollout;
}

/** `count` reflections on each failure, and for each a second attempt that has its notes. */
async function retried(
  sampler: Sampler,
  failures: readonly Failure[],
  count: number,
  purpose: string,
  temperature: number,
) {
  const how = { count, purpose: `${purpose} reflection`, temperature };
  const reflections = await reflectOn(
    sampler,
    SOLVER,
    failures.map(({ attempt }) => attempt),
    how,
  );
  const problemOf = new Map(failures.map(({ problem, attempt }) => [attempt.id, problem]));
  const problems = reflections.map(({ parentId }) => problemOf.get(parentId ?? '') ?? '');
  const kitOf: KitOf = (_, row) => ({
    notes: worldOf(sampler.task).notes.writtenIn(at(reflections, row).completion),
  });
  const retries = (
    await act(sampler, SOLVER, { problems, count: 1, purpose: `${purpose} retry`, temperature }, kitOf)
  ).flat();
  return reflections.map((reflection, row) => ({
    problem: at(problems, row),
    reflection,
    retry: at(retries, row),
  }));
}

export default defineRecipe({
  id: 'reflect-retry',
  title: 'Reflect, Retry, Reward',
  summary:
    'After a failure the model writes a reflection, and tries again with it in view. If the second attempt succeeds, only the tokens of the reflection are rewarded.',
  paper: arxiv('2505.24726', 'Reflect, Retry, Reward: Self-Improving LLMs via Reinforcement Learning'),
  afterDescription: true,
  departures: [
    'A reflection is a few notes on where to look. Following them was pretrained, and so was writing them badly.',
    'When it is evaluated, it tries again only if it ran out of searches, since no verifier may tell it that it was wrong.',
  ],
  family: 'memory',
  parts: { problems: 'generator', reward: 'verifier', learners: 'roles', update: 'group' },
  phases: {
    propose: FROM_GENERATOR.propose,
    solve: 'One attempt at each',
    retry: 'Reflections, each with a second attempt',
    score: 'A reflection earns what its attempt does',
    update: 'GRPO on the reflections alone',
  },
  idea: 'score',
  trial: { task: 'search' },
  claim: {
    sentence:
      'Rewarding the reflections that lead to success makes second attempts better than untrained reflection does.',
    because: 'The base mostly notes the first source that it tried, and so repeats its mistake.',
    situation: { task: 'search', tokens: 30_000 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: { title: 'the untrained base, which also reflects and retries', settings: null },
  },
  needs: ['search', 'verifier'],
  paysItself: true,
  settings: practiceSettings,
  defaults: (tuned) => ({ ...actingDefaults(tuned), steps: 50, 'solver.lr': 0.002 }),
  validate: forRewards('binary'),
  lacksHooks: NO_ADVANTAGES,
  agent: () =>
    oneByOne(async (sampler, problems, purpose, temperature) => {
      const firsts = (await attempt(sampler, SOLVER, problems, 1, purpose, temperature)).flat();
      const failures = firsts.flatMap((first, row) =>
        first.answer === null ? { problem: at(problems, row), attempt: first } : [],
      );
      const seconds = await retried(sampler, failures, 1, purpose, temperature);
      const retryOf = new Map(seconds.map(({ reflection, retry }) => [reflection.parentId, retry]));
      return firsts.map((first) => retryOf.get(first.id) ?? first);
    }),

  async *step(context) {
    const { task, settings } = context;
    const marked = verifyAll(context, yield* rollOut(context, undefined, { count: 1 }));
    const failures = marked
      .filter(isOpen)
      .flatMap(({ problem, attempts }) =>
        attempts.flatMap((first) => (earned(first) > 0 ? [] : { problem, attempt: first })),
      );
    const seconds = await retried(context, failures, settings.groupSize, 'second', 1);
    const reflections = seconds.map(({ problem, reflection, retry }) => ({
      ...reflection,
      terms: [{ name: 'its second attempt was right', value: Number(isRight(task, problem, retry.answer)) }],
    }));
    const retries = seconds.map(({ reflection, retry }) => ({
      ...retry,
      role: RETRY,
      parentId: reflection.id,
    }));
    const rewarded = withChildren(withChildren(marked, reflections), retries);
    yield { phase: 'retry', groups: rewarded };

    const groups = roleAdvantages(rewarded, REFLECTOR, ADVANTAGES[settings.advantage]);
    yield* conclude(groups, () =>
      trainSolver(context, groups, { pick: (group) => inRole(group, REFLECTOR) }),
    );
  },
});
