/** Evolving rewards (arXiv 1905.07628), after descriptions of the paper. */
import { z } from 'zod';
import { at, range } from '../../graph/arrays.ts';
import { Random } from '../../graph/random.ts';
import { type Formula, formulaOf } from '../../tasks/agents/formula.ts';
import { wordsOf } from '../../tasks/agents/world.ts';
import { percent } from '../../tasks/percent.ts';
import { arxiv, defineRecipe, SOLVER } from '../recipe.ts';
import { numberSetting } from '../settings.ts';
import { actingDefaults } from '../shared/acting.ts';
import {
  examScore,
  formulaSettings,
  formulaText,
  INNER_HOOKS,
  trainUnder,
  VERDICT_ALONE,
} from '../shared/formulas.ts';
import { forRewards } from '../shared/hyperparameters.ts';
import { bestIndex, enrol, trialsSchema } from '../shared/inner-runs.ts';
import { born, fitnessOf, fittest, populationSchema, textOf, tournament } from '../shared/population.ts';
import { problemsOf } from '../shared/rewards.ts';
import { uniformProblems } from '../shared/sampling.ts';

const ALIVE = 8;

function weightsIn(text: string): Formula {
  const words = wordsOf(text);
  return formulaOf((name) => Number(words[words.indexOf(name) - 1] ?? 0));
}

export default defineRecipe({
  id: 'reward-search',
  title: 'Reward search',
  summary:
    "Treat the weights of a shaped reward as something to evolve. Each candidate trains a fresh agent, whose score at the real task is that reward's fitness.",
  paper: arxiv('1905.07628', 'Evolving Rewards to Automate Reinforcement Learning'),
  afterDescription: true,
  departures: [
    'The agents are language models that take a few steps of GRPO, not robots.',
    'Candidates come from tournaments and Gaussian mutation, and there are a dozen or so, not a thousand.',
  ],
  family: 'evolution',
  parts: { problems: 'generator', reward: 'shaped', learners: 'teacher', update: 'group' },
  phases: {
    students: 'A fresh agent trains under each mutant reward',
    exam: 'Each sits the exam',
    update: 'Keep the best rewards, and the best agent',
  },
  idea: 'exam',
  trial: { task: 'workshop' },
  claim: {
    sentence: "An evolved reward trains a better agent than the task's own objective does.",
    because:
      'Agents train on the longest orders only, which they almost never fill, so they learn little from the verdict alone.',
    situation: { task: 'workshop', tokens: 240_000 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: { title: 'as many agents, all paid by the verdict', settings: { mutation: 0 } },
    beside: [
      {
        title: 'GRPO on orders of every length',
        settings: { recipe: 'grpo', problems: 4, groupSize: 8, 'solver.schedule': 'constant' },
      },
    ],
  },
  needs: ['notes', 'verifier'],
  paysItself: true,
  settings: {
    ...formulaSettings,
    exam: formulaSettings.exam.meta({ ...formulaSettings.exam.meta(), fixed: true }),
    mutation: numberSetting(0, 10, {
      title: 'Mutation',
      description: "The deviation of the change to each of a reward's weights.",
    }),
  },
  defaults: (tuned) => ({
    ...actingDefaults(tuned),
    steps: 5,
    'eval.every': 1,
    problems: 4,
    students: 3,
    'inner.steps': 40,
    exam: 32,
    mutation: 1,
    'solver.schedule': 'constant' as const,
  }),
  validate: forRewards('signed'),
  lacksHooks: INNER_HOOKS,
  state: z.object({ exam: z.array(z.string()), population: populationSchema, trials: trialsSchema }),
  init: (context) => ({
    exam: problemsOf(uniformProblems(context, context.settings.exam)),
    population: [],
    trials: [],
  }),

  async *step(context, state) {
    const { step, key, settings } = context;
    const candidates = range(settings.students).map((index) => {
      const random = new Random(key('mutation', index));
      const parent = state.population.length > 0 ? tournament(state.population, 3, random) : undefined;
      const from = parent ? weightsIn(textOf(parent)) : VERDICT_ALONE;
      // The search starts from the task's own reward.
      const size = !parent && index === 0 ? 0 : settings.mutation;
      return {
        parent,
        formula: formulaOf((name) => Math.round(10 * (from[name] + size * random.normal())) / 10 + 0),
      };
    });
    const students = await enrol(context, null, settings.students);
    const lessons = await students.each((adapter, index) =>
      trainUnder(context, adapter, at(candidates, index).formula, index),
    );
    yield { phase: 'students', groups: at(lessons, 0) };

    const exam = state.exam.map((problem) => ({ problem, attempts: [] }));
    const before = await examScore(context, null, exam);
    const scores = await students.each((adapter) => examScore(context, adapter, exam));
    const best = bestIndex(scores);
    const groups = at(lessons, best);
    yield {
      phase: 'exam',
      groups,
      note: `the base scored ${percent(before)}, and the agents ${scores.map((score) => percent(score)).join(', ')}`,
    };

    const isKept = state.population.every((member) => at(scores, best) > fitnessOf(member));
    if (isKept) await students.promote(best, SOLVER);
    await students.dismiss();
    yield { phase: 'update', groups };

    const children = candidates.map(({ parent, formula }, index) =>
      born(parent, formulaText(formula), at(scores, index), step),
    );
    const trials = children.map((child, index) => ({
      taught: textOf(child),
      before,
      after: fitnessOf(child),
      kept: isKept && index === best,
    }));
    return { exam: state.exam, population: fittest([...state.population, ...children], ALIVE), trials };
  },
});
