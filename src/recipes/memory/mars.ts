/** MARS (arXiv 2601.11974), after descriptions of the paper. No weight changes. */
import { z } from 'zod';
import { AVOID } from '../../tasks/agents/search/search.ts';
import { callsIn, transcriptOf, wordsOf } from '../../tasks/agents/world.ts';
import { arxiv, defineRecipe, SOLVER } from '../recipe.ts';
import { switchSetting } from '../settings.ts';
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
  withEntries,
  worthOf,
  writtenIn,
} from '../shared/memory.ts';
import { FROM_GENERATOR, NO_ADVANTAGES } from '../shared/phrases.ts';
import { earned, verifyAll } from '../shared/rewards.ts';

const isPrinciple = ({ text }: Entry): boolean => text.includes(' not ');

/**
 * Alike notes are merged, and the commonest come first. One that has mostly failed is dropped, and so is an untried
 * procedure that a principle forbids.
 */
function synthesised(known: Memory, written: readonly Entry[]): Memory {
  const support = (entry: Entry): number => written.filter(({ text }) => text === entry.text).length;
  const all = withEntries(
    known,
    written.toSorted((a, b) => support(b) - support(a)),
  ).filter((entry) => worthOf(entry) >= 0.5);
  const forbidden = new Set(all.filter(isPrinciple).map(({ text }) => text.replace(' not ', ' ')));
  const procedures = all.filter(
    (entry) => !isPrinciple(entry) && (entry.served > 0 || !forbidden.has(entry.text)),
  );
  // Once it knows where to look, where not to look would only lengthen the prompt.
  const settled = new Set(procedures.flatMap(({ text, served }) => (served > 0 ? wordsOf(text)[0] : [])));
  return [
    ...procedures,
    ...all.filter((entry) => isPrinciple(entry) && !settled.has(wordsOf(entry.text)[0])),
  ];
}

export default defineRecipe({
  id: 'mars',
  title: 'MARS',
  summary:
    'The agent reflects on a batch of failures in two ways: what to avoid, and what to do. It merges both into one instruction in a single cycle, and no weight changes.',
  paper: arxiv(
    '2601.11974',
    'Learn Like Humans: Use Meta-cognitive Reflection for Efficient Self-Improvement',
  ),
  afterDescription: true,
  departures: [
    'A principle names a source to avoid, and a procedure one to try. Writing and following both were pretrained.',
    'Notes are grouped by relation and merged by counting, not by a model. Each further step is a further cycle.',
  ],
  family: 'memory',
  parts: { problems: 'generator', reward: 'verifier', learners: 'context', update: 'reading' },
  phases: {
    propose: FROM_GENERATOR.propose,
    solve: 'One attempt at each',
    reflect: 'Principles and procedures, from failures',
    update: 'Merge them',
  },
  idea: 'reflect',
  trial: { task: 'search' },
  claim: {
    sentence:
      'In a single cycle, reflecting on what to avoid as well as on what to do gives a better instruction than the second alone.',
    because:
      'The base often takes the first source that it tried for the right one, and a principle strikes that note out.',
    situation: { task: 'search', tokens: 500, problems: 48 },
    metric: 'eval/greedy',
    direction: 'higher',
    control: { title: 'procedures alone', settings: { principles: false } },
  },
  needs: ['search', 'verifier'],
  ...WITH_MEMORY,
  settings: {
    problems: practiceSettings.problems,
    ...memorySettings,
    principles: switchSetting({
      title: 'Write principles',
      description: 'Without them, it notes only what to do.',
    }),
  },
  defaults: () => ({ steps: 4, 'eval.every': 1, problems: 48, ...MEMORY_DEFAULTS, principles: true }),
  validate: validateMemory,
  lacksHooks: NO_ADVANTAGES,
  state: z.object({ memory: memorySchema }),
  init: () => ({ memory: [] }),

  async *step(context, state) {
    const before = memoryNow(context, state.memory);
    const once = { ...context, settings: { ...context.settings, groupSize: 1 } };
    const marked = verifyAll(context, yield* rollOutWith(once, retrieval(context.task, before)));
    const failures = marked.flatMap(({ attempts }) => attempts.filter((each) => earned(each) <= 0));
    const procedures = await reflectOn(context, SOLVER, failures);
    const principles = await reflectOn(context, SOLVER, context.settings.principles ? failures : [], {
      purpose: 'principles',
      temperature: 0,
      promptsFor: (completion) => [transcriptOf(callsIn(completion)) + AVOID],
    });
    const groups = withChildren(marked, [...procedures, ...principles]);
    yield { phase: 'reflect', groups };

    const memory = memoryNow(
      context,
      synthesised(credited(context.task, before, groups), writtenIn(context, groups)),
    );
    yield { phase: 'update', groups, metrics: memoryMetrics(memory) };
    return { memory };
  },
});
