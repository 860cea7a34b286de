/** DERL (arXiv 2512.13399), after descriptions of the paper. */
import { z } from 'zod';
import { at, range } from '../../graph/arrays.ts';
import { grpo } from '../../learn/advantages.ts';
import { mean } from '../../learn/statistics.ts';
import { FORMULA_PROMPT, FORMULA_TOKENS, readFormula } from '../../tasks/agents/formula.ts';
import { percent } from '../../tasks/percent.ts';
import { arxiv, defineRecipe, SOLVER } from '../recipe.ts';
import { withRelated } from '../rollout.ts';
import { numberSetting, switchSetting } from '../settings.ts';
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
import { complete, uniformProblems } from '../shared/sampling.ts';
import { policyGradientStep, withAdvantages } from '../shared/training.ts';

const DESIGNER = 'designer';

export default defineRecipe({
  id: 'derl',
  title: 'DERL',
  summary:
    "A second model writes reward functions, and a copy of the solver is trained under each. The copy's score in an exam is the writer's reward, so it learns what a good reward looks like.",
  paper: arxiv('2512.13399', 'Differentiable Evolutionary Reinforcement Learning'),
  afterDescription: true,
  departures: [
    'A reward is a weighted sum of up to three of four primitives. The base was pretrained on such sums, drawn at random.',
    "Inner runs are a few steps long, and the best student becomes the solver, as in the paper's population variant.",
  ],
  family: 'evolution',
  parts: { problems: 'generator', reward: 'shaped', learners: 'teacher', update: 'group' },
  phases: {
    design: 'It writes several rewards',
    students: 'A copy trains under each',
    exam: 'Each copy sits an exam',
    update: 'GRPO for the writer; promote the best',
  },
  idea: 'exam',
  trial: { task: 'workshop' },
  claim: {
    sentence: "A learned reward trains a better agent than the task's own verdict does.",
    because:
      'Students train on the longest orders only, which they almost never fill, so the verdict says little while each call that works could be paid.',
    situation: { task: 'workshop', tokens: 240_000 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: { title: 'the same students, all paid by the verdict', settings: { designer: false } },
    beside: [
      { title: 'a designer that does not learn', settings: { 'designer.lr': 0 } },
      {
        title: 'GRPO on orders of every length',
        settings: { recipe: 'grpo', problems: 4, groupSize: 8, 'solver.schedule': 'constant' },
      },
    ],
  },
  needs: ['notes', 'verifier'],
  paysItself: true,
  metrics: {
    'designer/gain': {
      title: "Students' gain",
      description: "How much higher than the solver the step's students scored in the exam, on average.",
    },
  },
  settings: {
    ...formulaSettings,
    designer: switchSetting({
      title: 'Use a designer',
      description: "Without one, every student is paid by the task's verdict.",
    }),
    'designer.lr': numberSetting(0, 1, {
      title: 'Designer learning rate',
      description: 'How fast it moves towards the rewards that taught most.',
    }),
  },
  defaults: (tuned) => ({
    ...actingDefaults(tuned),
    steps: 12,
    'eval.every': 1,
    problems: 4,
    students: 3,
    'inner.steps': 10,
    exam: 32,
    designer: true,
    'designer.lr': 0.005,
  }),
  validate: forRewards('signed'),
  lacksHooks: INNER_HOOKS,
  players: [SOLVER, DESIGNER],
  state: z.object({ trials: trialsSchema }),
  init: () => ({ trials: [] }),

  async *step(context) {
    const { policy, settings } = context;
    const request = { prompt: FORMULA_PROMPT, maxTokens: FORMULA_TOKENS, count: settings.students };
    const written = (
      await complete(context, DESIGNER, settings.designer ? [request] : [], {
        role: DESIGNER,
        purpose: 'design',
      })
    ).flat();
    const formulas = settings.designer
      ? written.map(({ completion }) => readFormula(completion))
      : range(settings.students).map(() => VERDICT_ALONE);
    const texts = formulas.map((formula) => (formula ? formulaText(formula) : 'malformed'));
    yield { phase: 'design', groups: [], note: `the rewards are: ${texts.join('; ')}` };

    const students = await enrol(context, SOLVER, settings.students);
    const lessons = await students.each(async (adapter, index) => {
      const formula = formulas[index];
      return formula ? trainUnder(context, adapter, formula, index) : [];
    });
    yield { phase: 'students', groups: at(lessons, 0) };

    const exam = uniformProblems(context, settings.exam);
    const before = await examScore(context, SOLVER, exam);
    const scores = await students.each(async (adapter, index) =>
      formulas[index] ? examScore(context, adapter, exam) : 0,
    );
    const best = bestIndex(scores);
    const paid = written.map((each, index) => ({
      ...each,
      terms: [{ name: "its student's score", value: at(scores, index) }],
    }));
    const compared = withAdvantages([paid], grpo('group')).flat();
    const groups = at(lessons, best).map((group, row) => withRelated(group, row === 0 ? compared : []));
    yield {
      phase: 'exam',
      groups,
      note: `the solver scored ${percent(before)}, and its students ${scores.map((score) => percent(score)).join(', ')}`,
    };

    const isKept = at(scores, best) >= before;
    if (isKept) await students.promote(best, SOLVER);
    await students.dismiss();
    await policyGradientStep(policy, DESIGNER, compared, {
      rate: settings['designer.lr'],
      kl: 0.1,
      klKind: 'exact',
    });
    yield { phase: 'update', groups, metrics: { 'designer/gain': mean(scores) - before } };
    return {
      trials: scores.map((after, index) => ({
        taught: at(texts, index),
        before,
        after,
        kept: isKept && index === best,
      })),
    };
  },
});
