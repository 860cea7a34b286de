/** Syn-GRPO (arXiv 2511.19343): GRPO on a set of pictures that is repainted, as it goes, from the model's own words. */
import { z } from 'zod';
import { at } from '../../graph/arrays.ts';
import { Random } from '../../graph/random.ts';
import { shown, type Term } from '../../learn/rewards.ts';
import { mean } from '../../learn/statistics.ts';
import { readSketch, SKETCH_TOKENS, VARY } from '../../tasks/scenes/language.ts';
import { outpainted } from '../../tasks/scenes/studio.ts';
import type { VerifiedTask } from '../../tasks/task.ts';
import { arxiv, type Context, defineRecipe, SOLVER } from '../recipe.ts';
import {
  annotated,
  type Group,
  inRole,
  measured,
  type PhaseReport,
  type Rollout,
  rolloutsOf,
} from '../rollout.ts';
import { numberSetting, switchSetting, type ValuesOf } from '../settings.ts';
import { practiceSettings, validateObjective, verifiedDefaults } from '../shared/hyperparameters.ts';
import { dueIn, poolSchema, poolSettings } from '../shared/pool.ts';
import { problemsOf, solveRate, verifyAll, withTerms } from '../shared/rewards.ts';
import { rollOut, uniformProblems } from '../shared/sampling.ts';
import { chosenAdvantages, conclude, trainSolver } from '../shared/training.ts';
import { followUp, GENERATOR_DRAWS } from './shared.ts';

const SKETCHER = 'sketcher';
/** How much of the running mean of diversity each step replaces. */
const RECENCY = 0.1;

const settings = {
  ...practiceSettings,
  ...poolSettings,
  'sketch.paints': switchSetting({
    title: 'Paint new pictures',
    description:
      'Each picture is repainted after its turn. Without that, it is GRPO on the same pictures for ever.',
  }),
  'sketch.weight': numberSetting(0, 10, {
    title: 'Diversity reward',
    description: "What an attempt earns for foreseeing how mixed its group's answers will be.",
  }),
};
type Settings = ValuesOf<typeof settings>;

const stateSchema = z.object({ pool: poolSchema, diversity: z.number().nullable() });
type State = z.infer<typeof stateSchema>;

/** The variance of the group's rewards, over the most that it could be. */
const diversityOf = (group: Group): number => 4 * solveRate(group) * (1 - solveRate(group)) || 0;

function foresight({ completion }: Rollout, target: number, weight: number): Term {
  const sketch = readSketch(completion);
  if (!sketch) return { name: 'diversity', value: 0, working: 'no sketch' };
  const working = `${shown(weight)} × (1 − |${shown(sketch.diversity)} − ${shown(target)}|)`;
  return { name: 'diversity', value: weight * (1 - Math.abs(sketch.diversity - target)), working };
}

/** From the sketch that foresees the most diversity. Null if there is none, or its picture would be held out. */
function repainted(group: Group, random: Random): string | null {
  const sketches = inRole(group, SKETCHER).flatMap(({ completion }) => readSketch(completion) ?? []);
  const [best] = sketches.toSorted((a, b) => b.diversity - a.diversity);
  return best && group.problem ? outpainted(group.problem, best, random) : null;
}

async function* synGrpoStep(
  context: Context<Settings, VerifiedTask>,
  state: State,
): AsyncGenerator<PhaseReport, State> {
  const { 'sketch.paints': paints, 'sketch.weight': weight } = context.settings;

  // 1. The solver answers, and goes on to say how mixed the answers will be, and to sketch another picture.
  const answered = verifyAll(context, yield* rollOut(context, dueIn(state.pool, context)));
  const sketched = await followUp(context, answered, SOLVER, SKETCHER, ({ prompt, completion }) =>
    paints ? [{ prompt: prompt + completion + VARY, maxTokens: SKETCH_TOKENS, count: 1 }] : [],
  );
  yield { phase: 'sketch', groups: sketched };

  // 2. Diversity falls as the solver learns, so its target is scaled by the running mean over this step's mean.
  const now = mean(sketched.map(diversityOf)) || 0;
  const diversity = state.diversity === null ? now : state.diversity + RECENCY * (now - state.diversity);
  const rewarded = sketched.map((group) => {
    const [sketches, target] = [
      inRole(group, SKETCHER),
      Math.min(1, (diversityOf(group) * diversity) / now || 0),
    ];
    return withTerms(group, ({ terms = [] }, column) =>
      paints ? [...terms, foresight(at(sketches, column), target, weight)] : terms,
    );
  });

  // 3. GRPO. An answer and its sketch are one reply, and share an advantage.
  const groups = chosenAdvantages(context, rewarded).map((group) => ({
    ...group,
    related: inRole(group, SKETCHER).map((sketch, column) => {
      const { advantage } = at(group.attempts, column);
      const remarked = annotated(sketch, { remark: `next:${sketch.completion.replace(/^ \d|\.$/g, '')}` });
      return advantage ? { ...remarked, advantage } : remarked;
    }),
  }));
  yield* conclude(groups, async () => ({
    ...(await trainSolver(context, groups, { pick: rolloutsOf })),
    ...measured({ 'pool/diversity': now }),
  }));

  // 4. The generator paints each sketch, and the new picture takes the old one's place.
  const successors = new Map(
    groups.map((group, row) => [group.problem, repainted(group, new Random(context.key('paint', row)))]),
  );
  return { pool: state.pool.map((problem) => successors.get(problem) ?? problem), diversity };
}

export default defineRecipe({
  id: 'syn-grpo',
  title: 'Syn-GRPO',
  summary:
    'Once a model gets a picture right every time, that picture teaches nothing. So with each answer it also describes a new one, which is painted round what the answer rests on and takes its place.',
  paper: arxiv('2511.19343', 'Syn-GRPO: Self-Evolving Data Synthesis for MLLM Perception Reasoning'),
  afterDescription: true,
  departures: [
    `${GENERATOR_DRAWS} image model, and a description is three words: a backdrop, and a thing to stand about.`,
    'What the answer rests on keeps its colour, shape and place, but is painted anew. Theirs keeps its pixels.',
    'Pictures are painted between steps, not by a server that runs beside them.',
    'The diversity reward weighs a fifth of a right answer, and there is none for format.',
  ],
  family: 'vision',
  parts: { problems: 'rewritten', reward: 'shaped', learners: 'solver', update: 'group' },
  phases: {
    propose: 'A small set of pictures',
    solve: 'Several attempts',
    sketch: 'Each describes a new picture',
    score: 'Verifier, and foresight',
    update: 'GRPO, and repainting',
  },
  idea: 'sketch',
  feedback: 'descriptions of new pictures',
  trial: { task: 'scenes' },
  claim: {
    sentence:
      'Pictures that are made anew from its own descriptions teach a model more than going over the same ones.',
    because: 'There are only a few pictures to start from, and plain GRPO soon knows them by heart.',
    situation: { task: 'scenes', tokens: 200_000, 'pool.size': 16 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: { title: 'GRPO on the same few pictures', settings: { 'sketch.paints': false } },
    seeds: 10,
  },
  needs: ['verifier', 'scenes'],
  metrics: {
    'pool/diversity': {
      title: 'Diversity of answers',
      description:
        "The variance of a group's right and wrong answers, from 0 if all are alike to 1 for an even split.",
    },
  },
  settings,
  defaults: (tuned) => ({
    ...verifiedDefaults(tuned),
    'pool.size': 32,
    'sketch.paints': true,
    'sketch.weight': 0.2,
  }),
  validate: (given) => validateObjective(given, given['sketch.paints'] ? 'positive' : 'binary'),
  state: stateSchema,
  init: (context) => ({
    pool: problemsOf(uniformProblems(context, context.settings['pool.size'])),
    diversity: null,
  }),
  step: synGrpoStep,
});
