/** ThetaEvolve (arXiv 2511.23473); `departures` says where it differs. */
import { z } from 'zod';
import { range } from '../../graph/arrays.ts';
import { Random } from '../../graph/random.ts';
import { MOST_MOVES, patched, randomDiff, scoreOf } from '../../tasks/agents/packing/packing.ts';
import { isHeldOut } from '../../tasks/split.ts';
import type { VerifiedTask } from '../../tasks/task.ts';
import { arxiv, type Context, defineRecipe } from '../recipe.ts';
import { type Attempt, annotated, type Group } from '../rollout.ts';
import { choiceSetting, type ValuesOf, wholeSetting } from '../settings.ts';
import { forRewards, practiceSettings, verifiedDefaults } from '../shared/hyperparameters.ts';
import {
  bestOf,
  born,
  fitnessOf,
  fittest,
  populationSchema,
  textOf,
  tournament,
} from '../shared/population.ts';
import { problemsOf, withTerms } from '../shared/rewards.ts';
import { solve, submitProblems, uniformProblems } from '../shared/sampling.ts';
import { learn } from '../shared/training.ts';

/** The authors' penalties, for a diff that cannot be applied and for a child that is no new program. */
const PENALTY = { malformed: -0.4, unchanged: -0.3 };
/** Changes in score over this span are mapped onto 0 to 1. So any child beats a penalty, or it would pay to write none. */
const SPAN = 0.02;

const settings = {
  ...practiceSettings,
  'population.size': wholeSetting(1, 256, {
    title: 'Programs in the database',
    description: 'The best are kept, and parents are drawn from them.',
  }),
  mutation: choiceSetting(['model', 'random'], {
    title: 'Diffs come from',
    description:
      "The model, or as a control from chance. The model's is then still sampled, so that both spend the same tokens, and thrown away.",
  }),
  'random.moves': wholeSetting(1, MOST_MOVES, {
    title: 'Moves in a random diff',
    description: `For the control. The model always writes ${MOST_MOVES}.`,
  }),
};

type Evolving = Context<ValuesOf<typeof settings>, VerifiedTask>;

async function diffsFor(context: Evolving, parents: readonly Group[]): Promise<Group[]> {
  const { format, key, settings: chosen } = context;
  const written = await solve(context, parents);
  if (chosen.mutation === 'model') return written;
  return written.map((group) => ({
    ...group,
    skipped: 'its diffs are random',
    attempts: group.attempts.map((each) => {
      const diff = randomDiff(
        group.problem ?? '',
        chosen['random.moves'],
        new Random(key('random diff', each.id)),
      );
      return annotated(
        { ...each, answer: format.answerOf(group.problem ?? '', diff) },
        { 'random diff': diff },
      );
    }),
  }));
}

export default defineRecipe({
  id: 'theta-evolve',
  title: 'ThetaEvolve',
  summary:
    "A database keeps the best programs, and the model writes diffs to them. Each child's score is also the reward for its diff, so the model learns to mutate while it searches.",
  paper: arxiv('2511.23473', 'ThetaEvolve: Test-time Learning on Open Problems'),
  departures: [
    "A program only places twelve circles, and a diff moves a few. The model reads the evaluator's report, not the coordinates.",
    "A score is mapped onto 0 to 1 around its parent's, not between fixed bounds.",
    'The database keeps the best few programs, with no islands, and a child that is in it already is penalised.',
  ],
  family: 'evolution',
  parts: { problems: 'rewritten', reward: 'shaped', learners: 'solver', update: 'group' },
  phases: {
    propose: 'Parents, from the database',
    solve: 'Several diffs for each',
    score: 'The children are scored',
    update: 'GRPO; keep the best programs',
  },
  idea: 'update',
  feedback: 'the best children become parents',
  trial: { task: 'packing' },
  claim: {
    sentence: 'A model that learns from its own mutations finds better programs than blind mutation does.',
    because:
      'The base does not know which way to move a circle, and every child that is scored says something of that.',
    situation: { task: 'packing', tokens: 20_000 },
    metric: 'eval/best',
    direction: 'higher',
    control: { title: 'random mutation', settings: { mutation: 'random' } },
    beside: [{ title: 'the same model, frozen', settings: { 'solver.frozen': true } }],
    firstSeed: 9301,
  },
  needs: ['packing', 'verifier'],
  paysItself: true,
  metrics: {
    'eval/best': {
      title: 'Best packing',
      description: 'The sum of the radii of the best program so far, in a square whose side is 1.',
    },
  },
  settings,
  defaults: (tuned) => ({
    ...verifiedDefaults(tuned),
    steps: 400,
    problems: 1,
    'lora.rank': 4,
    'solver.lr': 0.002,
    'solver.schedule': 'constant' as const,
    'solver.updates': 3,
    // With less, it settles on moving one circle, and the search stalls.
    'solver.kl': 0.15,
    groupSize: 4,
    'population.size': 4,
    'random.moves': MOST_MOVES,
    mutation: 'model' as const,
  }),
  validate: forRewards('signed'),
  state: z.object({ population: populationSchema.min(1) }),
  init: (context) => ({
    population: problemsOf(uniformProblems(context, context.settings['population.size'])).map((program) =>
      born(undefined, program, scoreOf(program), 0),
    ),
  }),
  evaluate: ({ state }) => Promise.resolve({ 'eval/best': fitnessOf(bestOf(state.population)) }),

  async *step(context, { population }) {
    const { task, step, key, settings: chosen } = context;
    const parents = range(chosen.problems).map((row) => ({
      problem: textOf(tournament(population, 2, new Random(key('parent', row)))),
      attempts: [],
    }));
    const attempted = await diffsFor(context, yield* submitProblems(context, parents));
    yield { phase: 'solve', groups: attempted };

    const known = new Map(population.map((member) => [textOf(member), member]));
    const childOf = ({ problem }: Group, { answer }: Attempt): string | null =>
      problem === null || answer === null ? null : patched(problem, answer);
    const rewarded = attempted.map((group) =>
      withTerms(group, (each) => {
        const child = childOf(group, each);
        if (child === null) return [{ name: 'malformed', value: PENALTY.malformed }];
        if (known.has(child)) return [{ name: 'nothing new', value: PENALTY.unchanged }];
        const gain = scoreOf(child) - scoreOf(group.problem ?? '');
        return [{ name: 'its score, beside its parent', value: Math.max(0, Math.min(1, 0.5 + gain / SPAN)) }];
      }),
    );
    yield* learn(context, rewarded);

    const database = new Map(known);
    for (const group of attempted) {
      for (const child of group.attempts.map((each) => childOf(group, each))) {
        if (child !== null && !database.has(child) && !isHeldOut(task, child))
          database.set(child, born(known.get(group.problem ?? ''), child, scoreOf(child), step));
      }
    }
    return { population: fittest([...database.values()], chosen['population.size']) };
  },
});
