/** Write two or three sentences to an instruction. A program knows the true score, and the recipes here do without it. */
import { range } from '../../graph/arrays.ts';
import type { Format } from '../../model/format.ts';
import { TOP_SCORE } from '../../model/judging.ts';
import { defineTask } from '../task.ts';
import { anyInstruction, FEWEST, MOST, phrasesIn, readCriterion, readInstruction } from './instruction.ts';
import { criteriaOf, faultsOf, finding } from './marking.ts';
import { STORY_TOKENS, storyJudging } from './roles.ts';
import { knownWords, lineIn, STOP } from './words.ts';

export const stories = defineTask({
  id: 'stories',
  title: 'Stories',
  summary:
    'Write two or three sentences of English to an instruction: who appears, where, how it ends, a word to avoid. The base often falls back on its habits, and is better at checking a story than at writing one.',
  singleAnswer: false,
  levels: range(MOST - FEWEST + 1).map((index) => FEWEST + index),
  levelUnit: 'constraints',
  levelOf: (problem) => phrasesIn(problem).length,
  generate: anyInstruction,
  canonical: (problem) => phrasesIn(problem).toSorted().join(', '),
  readProblem: readInstruction,
  readCriterion,
  checkWords: knownWords,
  example: 'Write about Mia, with a dragon, in the library, ending sadly.',
  isCorrect: (problem, story) => faultsOf(problem, story).length === 0,
  rubric: { criteriaOf, meets: (story, criterion) => finding(story, criterion).isMet },
});

export const storyFormat: Format = {
  stop: STOP,
  prompt: (problem) => ` ${problem}`,
  maxTokens: () => STORY_TOKENS,
  answerOf: (_, completion) => lineIn(completion),
  challenge: { ...storyJudging.ask(null), write: (problem) => ` ${problem}${STOP}` },
  verdict(problem, story) {
    const query = storyJudging.score(problem, story);
    return { ...query, read: (completion) => (query.read(completion) ?? 0) === TOP_SCORE };
  },
  grading: storyJudging,
  judging: storyJudging,
};
