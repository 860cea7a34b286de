/** Questions on a short passage. A problem is the passage, and then the question. */
import { at } from '../../graph/arrays.ts';
import { InputError, quoted } from '../../model/errors.ts';
import type { Format } from '../../model/format.ts';
import type { Grading } from '../../model/judging.ts';
import { isHeldOutForm } from '../split.ts';
import { defineTask } from '../task.ts';
import {
  answerIn,
  anyFacts,
  type Fact,
  FIELDS,
  factsIn,
  questionIn,
  questionsOn,
  sentenceOf,
} from './facts.ts';
import { checkQuery, checkText, lineQuery } from './roles.ts';
import { bare, knownWords, lineIn, NAMES, STOP } from './words.ts';

const LEVELS = [2, 3, 4];
export const REPLY_TOKENS = 8;

export const passageOf = (facts: readonly Fact[]): string => facts.map(sentenceOf).join(' ');
const passageIn = (problem: string): string => passageOf(factsIn(problem));

/** Whatever the order of its sentences, and whatever is asked of it. */
const formOf = (facts: readonly Fact[]): string => facts.map(sentenceOf).toSorted().join(' ');
export const isHeldOutPassage = (facts: readonly Fact[]): boolean => isHeldOutForm(formOf(facts));

/** The facts with which some typed words begin, and the words that are left. */
export function leadingFacts(words: string): { facts: Fact[]; rest: string } {
  const pattern = /(\w+) has an? (\w+) in the (\w+) ?/y;
  const facts: Fact[] = [];
  let rest = words;
  for (let found = pattern.exec(words); found; found = pattern.exec(words)) {
    const who = NAMES.find((name) => bare(name) === found[1]) ?? '';
    const [fact] = factsIn(sentenceOf({ who, animal: at(found, 2), place: at(found, 3) }));
    if (!fact) break;
    facts.push(fact);
    rest = words.slice(pattern.lastIndex);
  }
  return { facts, rest };
}

export const typedQuestion = (facts: readonly Fact[], words: string): string | undefined =>
  questionsOn(facts)
    .map(({ form, fact }) => form.question(fact))
    .find((question) => bare(question) === words);

function readProblem(typed: string): string {
  const { facts, rest } = leadingFacts(knownWords(typed));
  const refusal = (why: string): InputError => new InputError(`${quoted(typed)} ${why}`);
  if (!LEVELS.includes(facts.length))
    throw refusal('must begin with 2 to 4 sentences like "Mia has a fox in the park."');
  if (new Set(facts.flatMap(Object.values)).size < 3 * facts.length)
    throw refusal('names a person, an animal or a place twice, so a question may have two answers');
  const question = typedQuestion(facts, rest);
  if (!question) throw refusal('must end in a question that the passage answers, like "Where is the fox?"');
  return `${passageOf(facts)} ${question}`;
}

export const reading = defineTask({
  id: 'reading',
  title: 'Reading',
  summary:
    'Answer a question on a short passage in English. The base can look up only two of the five kinds of question, and often answers from the last sentence that it read.',
  levels: LEVELS,
  levelUnit: 'sentences',
  levelOf: (problem) => factsIn(problem).length,
  generate(level, random) {
    const facts = anyFacts(level, random);
    const { form, fact } = random.pick(questionsOn(facts));
    return `${passageOf(facts)} ${form.question(fact)}`;
  },
  canonical: (problem) => formOf(factsIn(problem)),
  readProblem,
  example: 'Mia has a fox in the park. Tom has a cat in the barn. Where is the fox?',
  isCorrect(problem, answer) {
    const question = questionIn(problem);
    return answer === question?.fact[question.form.asked];
  },
});

export const READ = ' Read:';
const KEY_POINTS = Object.values(FIELDS).flatMap((words) => words.map((word) => `says ${word}`));

/** The grader sees the answer and the rubric, and not the passage. */
export const answerText = (answer: string): string => ` Note: ${answer}${STOP}`;

export const readingGrading: Grading = {
  general: [],
  listed: () => [],
  check: ({ reply, criterion }) => checkQuery(answerText(reply) + checkText(criterion)),
  draft: (problem) =>
    lineQuery(`${READ} ${problem} Rubric:`, 3, (line) => (KEY_POINTS.includes(line) ? [line] : null)),
};

export const readingFormat: Format = {
  stop: STOP,
  prompt: (problem) => `${READ} ${problem}`,
  maxTokens: () => REPLY_TOKENS,
  answerOf: (_, completion) => answerIn(lineIn(completion) ?? ''),
  questioner: {
    prompt: (problem) => `${READ} ${passageIn(problem)} Ask:`,
    maxTokens: REPLY_TOKENS,
    read(prompt, completion) {
      const problem = `${passageIn(prompt)} ${lineIn(completion)}`;
      const question = questionIn(problem);
      return question && lineIn(completion) === question.form.question(question.fact) ? problem : null;
    },
  },
  grading: readingGrading,
};
