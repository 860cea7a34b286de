/** In-context reinforcement learning (arXiv 2506.06303), after descriptions of the paper. No weight changes. */
import { z } from 'zod';
import { at, range } from '../../graph/arrays.ts';
import { editsIn } from '../../tasks/agents/repair/program.ts';
import { type Tried, testResults, testScore } from '../../tasks/agents/repair/repair.ts';
import { arxiv, defineRecipe, type Sampler } from '../recipe.ts';
import type { Attempt } from '../rollout.ts';
import { choiceSetting, type ValuesOf } from '../settings.ts';
import { practiceSettings } from '../shared/hyperparameters.ts';
import { FROM_GENERATOR, NO_ADVANTAGES } from '../shared/phrases.ts';
import { problemsOf, verifyAll } from '../shared/rewards.ts';
import { oneByOne, patchAfter, roundSettings, triedIn } from '../shared/rounds.ts';
import { submitProblems, uniformProblems } from '../shared/sampling.ts';

const settings = {
  problems: practiceSettings.problems,
  ...roundSettings,
  context: choiceSetting(['rewards', 'attempts', 'nothing'], {
    title: 'The prompt holds',
    description:
      'Earlier patches with their rewards; the patches alone; or nothing, so that each round starts afresh.',
  }),
};

type Shown = ValuesOf<typeof settings>['context'];

function shownOf(problem: string, patch: Attempt, context: Shown): Tried[] {
  if (context === 'nothing') return [];
  const passed = testResults(problem, editsIn(patch.answer ?? '') ?? []);
  return triedIn(patch, (index) => (context === 'attempts' ? '?' : passed[index] ? '✓' : '✗'));
}

/** For each problem its attempts, round by round, until the tests pass. Only the first round may be greedy. */
async function inRounds(
  sampler: Sampler,
  problems: readonly string[],
  rounds: number,
  context: Shown,
  purpose: string,
  temperature: number,
): Promise<Attempt[][]> {
  const chains = problems.map((problem) => ({ problem, patches: [] as Attempt[] }));
  for (const round of range(rounds)) {
    const open = chains.filter(
      ({ problem, patches }) => testScore(problem, patches.at(-1)?.answer ?? null) < 1,
    );
    const asked = open.map(({ problem, patches }) => ({
      problem,
      history: patches.flatMap((each) => shownOf(problem, each, context)),
    }));
    const written = await patchAfter(sampler, asked, 1, `${purpose} ${round}`, round === 0 ? temperature : 1);
    for (const [row, { patches }] of open.entries())
      patches.push({ ...at(at(written, row), 0), parentId: patches.at(-1)?.id ?? null });
  }
  return chains.map(({ patches }) => patches);
}

export default defineRecipe({
  id: 'icrl',
  title: 'In-context RL',
  summary:
    'The model tries again and again, with its earlier attempts and their rewards in the prompt. No weight changes: each step only allows it one more round.',
  paper: arxiv('2506.06303', 'Reward Is Enough: LLMs Are In-Context Reinforcement Learners'),
  afterDescription: true,
  departures: [
    'Reading rewards is a skill that the base was pretrained on. The paper finds that it emerges.',
    'Each edit is rewarded by its own test, and these are the tests that mark the answer. So the control may run them too, and stop when they pass.',
  ],
  family: 'memory',
  parts: { problems: 'generator', reward: 'verifier', learners: 'context', update: 'reading' },
  phases: {
    propose: FROM_GENERATOR.propose,
    solve: 'Rounds, each reading the last ones',
    update: 'Allow one more round',
  },
  idea: 'solve',
  trial: { task: 'repair' },
  claim: {
    sentence:
      'With earlier attempts and their rewards in the prompt, a model does better than by drawing as many attempts afresh.',
    because:
      'A failed test rules a line out, and of two bugs one can be kept mended while the other is sought.',
    situation: { task: 'repair', tokens: 700 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: { title: 'the best of as many separate attempts', settings: { context: 'nothing' } },
    beside: [{ title: 'earlier attempts without their rewards', settings: { context: 'attempts' } }],
  },
  needs: ['repair', 'verifier'],
  paysItself: true,
  settings,
  defaults: () => ({ steps: 3, 'eval.every': 1, problems: 32, rounds: 4, context: 'rewards' as const }),
  lacksHooks: NO_ADVANTAGES,
  state: z.object({ steps: z.number() }),
  init: () => ({ steps: 0 }),
  agent: ({ steps }, { rounds, context }) =>
    oneByOne(async (sampler, problems, purpose, temperature) => {
      const chains = await inRounds(
        sampler,
        problems,
        Math.min(rounds, 1 + steps),
        context,
        purpose,
        temperature,
      );
      return chains.map((patches) => at(patches, -1));
    }),

  async *step(context) {
    const { step, settings: chosen } = context;
    const problems = problemsOf(yield* submitProblems(context, uniformProblems(context, chosen.problems)));
    const chains = await inRounds(
      context,
      problems,
      Math.min(chosen.rounds, 1 + step),
      chosen.context,
      'solve',
      1,
    );
    const groups = verifyAll(
      context,
      problems.map((problem, row) => ({ problem, attempts: at(chains, row) })),
    );
    yield { phase: 'solve', groups };
    yield { phase: 'update', groups };
    return { steps: step };
  },
});
