/** Minimum-entropy in-context policy optimisation (arXiv 2603.01335), after descriptions of the paper. No weight changes. */
import { z } from 'zod';
import { at, range } from '../../graph/arrays.ts';
import { total } from '../../learn/statistics.ts';
import { majorityVote } from '../../learn/votes.ts';
import { editsIn, partOf, patchOf } from '../../tasks/agents/repair/program.ts';
import type { Tried } from '../../tasks/agents/repair/repair.ts';
import { arxiv, defineRecipe, type Sampler } from '../recipe.ts';
import { type Attempt, type Group } from '../rollout.ts';
import { choiceSetting, type ValuesOf, wholeSetting } from '../settings.ts';
import { practiceSettings } from '../shared/hyperparameters.ts';
import { bestIndex } from '../shared/inner-runs.ts';
import { FROM_GENERATOR, NO_ADVANTAGES } from '../shared/phrases.ts';
import { problemsOf } from '../shared/rewards.ts';
import { oneByOne, patchAfter, type Round, roundSettings } from '../shared/rounds.ts';
import { submitProblems, uniformProblems } from '../shared/sampling.ts';

const CANDIDATE = 'candidate';
/** The candidates whose sequels are looked at. */
const SHORTLIST = 3;

const settings = {
  problems: practiceSettings.problems,
  groupSize: wholeSetting(2, 64, {
    title: 'Candidates in each round',
    description: 'Their vote gives each its reward.',
  }),
  ...roundSettings,
  selection: choiceSetting(['entropy', 'random'], {
    title: 'The candidate that is kept',
    description: 'The one after which the model is surest of its next reply, or any.',
  }),
};

type Chosen = ValuesOf<typeof settings>;

/** An edit is marked right if it is the commonest edit of its part. */
function selfAssessed(candidates: readonly Attempt[]): Tried[][] {
  const all = candidates.flatMap(({ answer }) => editsIn(answer ?? '') ?? []);
  const winnerFor = (part: number): string | null =>
    majorityVote(all.filter(([line]) => partOf(line) === part).map((edit) => patchOf([edit]))).label;
  return candidates.map(({ answer }) =>
    (editsIn(answer ?? '') ?? []).map(
      (edit): Tried => [edit, patchOf([edit]) === winnerFor(partOf(edit[0])) ? '✓' : '✗'],
    ),
  );
}

/** Adds one candidate, with its rewards, to each history. */
async function afterRound(sampler: Sampler, before: readonly Round[], chosen: Chosen, purpose: string) {
  const candidates = await patchAfter(sampler, before, chosen.groupSize, purpose);
  const options = before.map(({ problem, history }, row) => {
    const distinct = new Map(selfAssessed(at(candidates, row)).map((tried) => [tried.join(), tried]));
    const praise = (tried: readonly Tried[]): number => tried.filter(([, mark]) => mark === '✓').length;
    const listed =
      chosen.selection === 'random'
        ? [...distinct.values()].slice(0, 1)
        : [...distinct.values()].sort((a, b) => praise(b) - praise(a)).slice(0, SHORTLIST);
    return listed.map((tried) => ({ problem, history: [...history, ...tried] }));
  });
  if (chosen.selection === 'random') return { candidates, rounds: options.flat() };
  const sequels = (await patchAfter(sampler, options.flat(), 1, `${purpose} ahead`, 0)).flat();
  const entropyOf = new Map(
    options.flat().map((option, index) => [option, total(at(sequels, index).entropy)]),
  );
  const rounds = options.map((some) =>
    at(some, bestIndex(some.map((option) => -(entropyOf.get(option) ?? 0)))),
  );
  return { candidates, rounds };
}

async function optimised(
  sampler: Sampler,
  problems: readonly string[],
  count: number,
  chosen: Chosen,
  purpose: string,
  temperature: number,
): Promise<Group[]> {
  let rounds: Round[] = problems.map((problem) => ({ problem, history: [] }));
  const drawn: Attempt[][][] = []; // [rounds, problems, candidates]
  for (const round of range(count)) {
    const next = await afterRound(sampler, rounds, chosen, `${purpose} ${round}`);
    drawn.push(next.candidates);
    rounds = next.rounds;
  }
  const answers = await patchAfter(sampler, rounds, 1, purpose, temperature);
  return problems.map((problem, row) => ({
    problem,
    attempts: at(answers, row),
    related: drawn.flatMap((round) => at(round, row).map((each) => ({ ...each, role: CANDIDATE }))),
  }));
}

export default defineRecipe({
  id: 'icpo',
  title: 'ME-ICPO',
  summary:
    'In each round the model draws several replies, and rewards them by their own vote. It keeps in its prompt the one after which it is surest, and no weight changes.',
  paper: arxiv('2603.01335', 'Provable and Practical In-Context Policy Optimization for Self-Improvement'),
  afterDescription: true,
  departures: [
    'Reading rewards is a skill that the base was pretrained on, with true ones.',
    'The entropy is that of one greedy reply, token by token, and is measured for the three candidates that agree most with the vote.',
  ],
  family: 'memory',
  parts: { problems: 'generator', reward: 'vote', learners: 'context', update: 'reading' },
  phases: {
    propose: FROM_GENERATOR.propose,
    solve: 'Rounds: vote, and keep the surest',
    update: 'Allow one more round',
  },
  idea: 'solve',
  trial: { task: 'repair' },
  claim: {
    sentence: 'Keeping the reply of least entropy makes self-assessed rewards safe to learn from in context.',
    because:
      'Right edits agree with each other and wrong ones scatter, so the vote knows more than any one reply.',
    situation: { task: 'repair', tokens: 1500 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: { title: 'keeping any candidate', settings: { selection: 'random' } },
  },
  needs: ['repair'],
  labelFree: true,
  settings,
  defaults: () => ({
    steps: 2,
    'eval.every': 1,
    problems: 8,
    groupSize: 16,
    rounds: 2,
    selection: 'entropy' as const,
  }),
  lacksHooks: NO_ADVANTAGES,
  state: z.object({ steps: z.number() }),
  init: () => ({ steps: 0 }),
  agent: ({ steps }, chosen) =>
    oneByOne(async (sampler, problems, purpose, temperature) => {
      const groups = await optimised(
        sampler,
        problems,
        Math.min(chosen.rounds, steps),
        chosen,
        purpose,
        temperature,
      );
      return groups.flatMap(({ attempts }) => attempts);
    }),

  async *step(context) {
    const { step, settings: chosen } = context;
    const problems = problemsOf(yield* submitProblems(context, uniformProblems(context, chosen.problems)));
    const groups = await optimised(context, problems, Math.min(chosen.rounds, step), chosen, 'solve', 1);
    yield { phase: 'solve', groups };
    yield { phase: 'update', groups };
    return { steps: step };
  },
});
