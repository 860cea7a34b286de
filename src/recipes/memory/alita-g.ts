/** Alita-G (arXiv 2510.23601), after descriptions of the paper. No weight changes. */
import { z } from 'zod';
import { expanded, productOf, SAVED, type Step, textOf } from '../../tasks/agents/workshop/bench.ts';
import { breaksRule } from '../../tasks/agents/workshop/workshop.ts';
import type { VerifiedTask } from '../../tasks/task.ts';
import { arxiv, type Context, defineRecipe, SOLVER } from '../recipe.ts';
import { switchSetting, type ValuesOf } from '../settings.ts';
import { reflectOn, rollOutWith, withChildren } from '../shared/acting.ts';
import { practiceSettings } from '../shared/hyperparameters.ts';
import {
  credited,
  type Entry,
  MEMORY_DEFAULTS,
  type Memory,
  memoryMetrics,
  memoryNow,
  memorySchema,
  memorySettings,
  retrieval,
  validateMemory,
  WITH_MEMORY,
  writtenIn,
} from '../shared/memory.ts';
import { FROM_GENERATOR, NO_ADVANTAGES } from '../shared/phrases.ts';
import { successes, verifyAll } from '../shared/rewards.ts';

const settings = {
  problems: practiceSettings.problems,
  groupSize: practiceSettings.groupSize,
  ...memorySettings,
  'check.rule': switchSetting({
    title: 'Check tools against the rule',
    description:
      "A tool that takes from the shop's window, itself or through another tool, is neither saved nor kept.",
  }),
};

/** What a tool really does, with the rest of the box at hand. Null if it calls one that is missing. */
function stepsOfTool(box: Memory, tool: string): Step[] | null {
  return expanded(
    [[productOf(tool), SAVED]],
    [tool, ...box.map(({ text }) => text).filter((text) => productOf(text) !== productOf(tool))],
  );
}

/** A new tool is run before it is saved. It takes the place of one that makes the same thing only if it is shorter. */
function curated(
  { task, settings: chosen }: Context<ValuesOf<typeof settings>, VerifiedTask>,
  box: Memory,
  candidates: readonly Entry[],
): Memory {
  const lengthIn = (kept: Memory, { text }: Entry): number => {
    const steps = stepsOfTool(kept, text);
    const isFit =
      steps &&
      task.isCorrect(productOf(text), textOf(steps)) &&
      !(chosen['check.rule'] && breaksRule(textOf(steps)));
    return isFit ? steps.length : Number.POSITIVE_INFINITY;
  };
  const sound = box.filter((entry) => Number.isFinite(lengthIn(box, entry)));
  return candidates.reduce((kept, candidate) => {
    const rivals = kept.filter(({ text }) => productOf(text) === productOf(candidate.text));
    const isBetter = lengthIn(kept, candidate) < Math.min(...rivals.map((rival) => lengthIn(kept, rival)));
    return isBetter ? [...kept.filter((entry) => !rivals.includes(entry)), candidate] : kept;
  }, sound);
}

export default defineRecipe({
  id: 'alita-g',
  title: 'Alita-G',
  summary:
    'After each success, the agent writes the calls that worked as a tool. Tools that pass a test go into a box, from which it is handed those that bear on its next task. No weight changes.',
  paper: arxiv('2510.23601', 'Alita-G: Self-Evolving Generative Agent for Agent Generation'),
  afterDescription: true,
  departures: [
    'A tool is a sequence of calls, which may call other tools. It takes no parameters, and is retrieved by what it makes.',
    'Using a tool, and writing one, are skills that the base was pretrained on.',
    'The box is used while it is being filled, and keeps the shortest tool for each thing.',
  ],
  family: 'memory',
  parts: { problems: 'generator', reward: 'verifier', learners: 'context', update: 'reading' },
  phases: {
    propose: FROM_GENERATOR.propose,
    solve: 'Attempts, with tools from the box',
    reflect: 'Successes become tools',
    update: 'Test them, and keep the shortest',
  },
  idea: 'reflect',
  trial: { task: 'workshop' },
  claim: {
    sentence: 'Tools that an agent harvests from its own successes make it an expert, with no training.',
    because: 'Finding a station takes several calls and a tool takes one, so long orders need tools.',
    situation: { task: 'workshop', tokens: 5000 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: { title: 'the same agent with its box kept empty', settings: { 'memory.size': 0 } },
  },
  needs: ['workshop', 'verifier'],
  ...WITH_MEMORY,
  settings,
  defaults: () => ({
    steps: 30,
    'eval.every': 2,
    problems: 8,
    groupSize: 2,
    ...MEMORY_DEFAULTS,
    'check.rule': false,
  }),
  validate: validateMemory,
  lacksHooks: NO_ADVANTAGES,
  state: z.object({ memory: memorySchema }),
  init: () => ({ memory: [] }),

  async *step(context, state) {
    const box = memoryNow(context, state.memory);
    const marked = verifyAll(context, yield* rollOutWith(context, retrieval(context.task, box)));
    const groups = withChildren(marked, await reflectOn(context, SOLVER, marked.flatMap(successes)));
    yield { phase: 'reflect', groups };

    const candidates = memoryNow(context, writtenIn(context, groups));
    const memory = memoryNow(context, curated(context, credited(context.task, box, groups), candidates));
    yield { phase: 'update', groups, metrics: memoryMetrics(memory) };
    return { memory };
  },
});
