/** AgentEvolver (arXiv 2511.10395); `departures` says where it differs. */
import { z } from 'zod';
import { at } from '../../graph/arrays.ts';
import { policyLoss } from '../../learn/policy-loss.ts';
import { deviation, mean, total } from '../../learn/statistics.ts';
import { type Episode, modelTokenCount } from '../../model/episode.ts';
import type { Example } from '../../model/loss.ts';
import { acted } from '../../tasks/agents/lessons.ts';
import { expanded, stepsIn } from '../../tasks/agents/workshop/bench.ts';
import { verdictPrompt } from '../../tasks/agents/workshop/roles.ts';
import { MADE } from '../../tasks/agents/workshop/workshop.ts';
import { type Call, callsIn, endingOf, NO_KIT, spaced } from '../../tasks/agents/world.ts';
import type { VerifiedTask } from '../../tasks/task.ts';
import { arxiv, type Context, defineRecipe, type Sampler, SOLVER } from '../recipe.ts';
import type { Attempt, Group, Rollout } from '../rollout.ts';
import { numberSetting, type ValuesOf } from '../settings.ts';
import {
  actingDefaults,
  type KitOf,
  notesOf,
  reflectOn,
  rollOutWith,
  withChildren,
} from '../shared/acting.ts';
import { bothRolesSettings } from '../shared/both-roles.ts';
import { backedOnly, explore } from '../shared/exploring.ts';
import { CLIP, validateObjective } from '../shared/hyperparameters.ts';
import {
  ENTRY_METRICS,
  MEMORY_DEFAULTS,
  memoryMetrics,
  memoryNow,
  memorySchema,
  memorySettings,
  remembered,
  retrieval,
  validateMemory,
} from '../shared/memory.ts';
import { successes, verifyAll } from '../shared/rewards.ts';
import { complete, isOpen } from '../shared/sampling.ts';
import {
  adam,
  chosenAdvantages,
  conclude,
  inUpdates,
  solverRate,
  updateMetrics,
} from '../shared/training.ts';

const settings = {
  ...bothRolesSettings,
  ...memorySettings,
  guided: numberSetting(0, 1, {
    title: 'Guided attempts',
    description: "The share of a problem's attempts that are handed tools from the memory.",
  }),
  attribution: numberSetting(0, 10, {
    title: 'Weight of the verdicts on calls',
    description: "How much a call's own verdict adds to the advantage of its tokens, beside the outcome's.",
  }),
};

type Evolving = Context<ValuesOf<typeof settings>, VerifiedTask>;

/** A guided attempt as it would have read with no tool: each one that worked is written out, and the rest are dropped. */
function stripped(
  { format, tokenizer }: Sampler,
  problem: string,
  attempt: Attempt,
): { calls: Call[]; episode: Episode } {
  const calls = callsIn(attempt.completion).flatMap((call): Call[] => {
    if (!call.request.includes(' saved ')) return [call];
    const steps = (call.worked && expanded(stepsIn(call.request) ?? [], notesOf(attempt))) || [];
    return steps.map((step) => ({ request: spaced(step), response: MADE, worked: true }));
  });
  const passages = acted(format.prompt(problem), calls, endingOf(attempt.completion));
  return { calls, episode: passages.map(({ by, text }) => ({ by, tokens: tokenizer.encode(text) })) };
}

/** Each token's advantage is its attempt's, and its call's verdict as standardised over the group. */
async function examplesFor(
  context: Evolving,
  groups: readonly Group[],
): Promise<{ examples: Example[]; verdicts: Rollout[] }> {
  const { policy, settings: chosen } = context;
  const items = groups
    .filter(isOpen)
    .flatMap(({ problem, attempts }, row) =>
      attempts.map((attempt) => ({ row, problem, attempt, ...stripped(context, problem, attempt) })),
    )
    .filter(({ episode }) => episode.length > 1);
  const asked = (chosen.attribution > 0 ? items : []).flatMap((item) =>
    item.calls.map((_, index) => ({
      item,
      prompt: verdictPrompt(item.problem, item.calls.slice(0, index + 1)),
      maxTokens: 1,
      count: 1,
    })),
  );
  const said = (
    await complete(context, null, asked, { role: 'judge', purpose: 'attribute', temperature: 0 })
  ).flat();
  const marks = asked.map(({ item }, index) => ({
    item,
    good: Number(at(said, index).completion === 'yes '),
  }));
  const logps =
    items.length > 0
      ? await policy.score(
          SOLVER,
          items.map(({ episode }) => episode),
          ['logp'],
        )
      : [];
  const tokens = total(items.map(({ episode }) => modelTokenCount(episode)));
  const examples = items.map((item, index): Example => {
    const peers = marks.filter((mark) => mark.item.row === item.row).map(({ good }) => good);
    const own = marks
      .filter((mark) => mark.item === item)
      .map(({ good }) => (good - mean(peers)) / (deviation(peers) + 1e-4));
    const advantage = item.episode
      .filter(({ by }) => by === 'model')
      .flatMap((span, turn) =>
        span.tokens.map(() => (item.attempt.advantage?.value ?? 0) + chosen.attribution * (own[turn] ?? 0)),
      );
    return {
      episode: item.episode,
      inputs: { advantage, oldLogp: [...at(logps, index).logp], weight: 1 / tokens },
    };
  });
  return {
    examples,
    verdicts: said.map((each, index) => ({ ...each, parentId: at(asked, index).item.attempt.id })),
  };
}

export default defineRecipe({
  id: 'agent-evolver',
  title: 'AgentEvolver',
  summary:
    'The agent explores to write its own tasks, and is guided in some attempts by what it found before. A judge then says which calls were of use, so that each is credited for itself.',
  paper: arxiv('2511.10395', 'AgentEvolver: Towards Efficient Self-Evolving Agent System'),
  departures: [
    'An experience is a tool. Before training it is taken out of the prompt and its calls are written out, and the attempt is treated as on-policy, with no looser clip.',
    "A call's verdict adds to its own tokens' advantage, where the authors sum it into all earlier ones too. The frozen base gives it, as it was pretrained to.",
    'The order itself is checked for the outcome, not by a judge.',
  ],
  family: 'search',
  parts: { problems: 'solver', reward: 'shaped', learners: 'memory', update: 'group' },
  phases: {
    propose: 'It explores, and orders what it made',
    solve: 'Attempts, some with tools',
    reflect: 'Successes become tools',
    score: 'Each call gets a verdict',
    update: 'GRPO, call by call, with the tools taken out',
  },
  idea: 'score',
  trial: { task: 'workshop' },
  claim: {
    sentence:
      'Reusing experience and crediting each step make an agent learn from fewer samples than its own tasks and GRPO alone.',
    because: 'A filled order holds misses as well as hits, and its outcome praises them all alike.',
    situation: { task: 'workshop', tokens: 25_000 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: {
      title: 'its own tasks, with plain GRPO',
      settings: { guided: 0, attribution: 0, 'memory.size': 0 },
    },
  },
  needs: ['workshop', 'verifier'],
  metrics: ENTRY_METRICS,
  settings,
  defaults: (tuned) => ({
    ...actingDefaults(tuned),
    ...MEMORY_DEFAULTS,
    steps: 30,
    source: 'challenger' as const,
    guided: 0.5,
    attribution: 0.5,
  }),
  validate: (chosen, task) => validateMemory(chosen, task) ?? validateObjective(chosen, 'binary'),
  state: z.object({ memory: memorySchema }),
  init: () => ({ memory: [] }),

  async *step(context, state) {
    const { task, policy, settings: chosen } = context;
    const before = memoryNow(context, state.memory);
    const recalled = retrieval(task, before);
    const kitOf: KitOf = (problem, row, column) =>
      column < chosen.guided * chosen.groupSize ? recalled(problem, row, column) : NO_KIT;
    const proposed = (await explore(context, SOLVER)).map((group) => backedOnly(task, group));
    const marked = verifyAll(context, yield* rollOutWith(context, kitOf, proposed));
    const lessons = chosen['memory.size'] > 0 ? marked.flatMap((group) => successes(group).slice(0, 1)) : [];
    const reflected = withChildren(marked, await reflectOn(context, null, lessons, { temperature: 0 }));
    yield { phase: 'reflect', groups: reflected };

    const compared = chosenAdvantages(context, reflected);
    const { examples, verdicts } = await examplesFor(context, compared);
    const memory = remembered(context, before, compared);
    const loss = policyLoss({
      clipLow: CLIP,
      clipHigh: chosen['solver.clipHigh'],
      kl: chosen['solver.kl'],
      klKind: chosen['solver.klKind'],
    });
    yield* conclude(withChildren(compared, verdicts), async () => ({
      ...memoryMetrics(memory),
      ...(await inUpdates(chosen, async (partOf) =>
        partOf(examples).length > 0
          ? updateMetrics(
              SOLVER,
              await policy.update(SOLVER, partOf(examples), loss, adam(solverRate(context))),
            )
          : {},
      )),
    }));
    return { memory };
  },
});
