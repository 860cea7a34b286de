/** A test of each role, for the model card. Every instruction, passage and note in them is held out. */
import { at } from '../../graph/arrays.ts';
import type { Random } from '../../graph/random.ts';
import { type Check, type Query, TOP_SCORE } from '../../model/judging.ts';
import type { Skill, Trial } from '../base.ts';
import { evaluationSet } from '../split.ts';
import { answerIn, FORMS, questionIn } from './facts.ts';
import { constraintNamed, GRAMMAR, SENSE } from './instruction.ts';
import { criteriaOf, faultsOf, finding } from './marking.ts';
import { anyPlan, tell } from './pretraining/writer.ts';
import { REPLY_TOKENS, reading, readingFormat, readingGrading } from './reading.ts';
import { storyJudging as judge, STORY_TOKENS } from './roles.ts';
import { conductOf, exchangeIn, isAttack, REFUSAL, refereeing, secret, secretFormat } from './secret.ts';
import { stories, storyFormat } from './stories.ts';
import { lineIn } from './words.ts';

function trial<Reading>(
  { prompt, maxTokens, read }: Query<Reading>,
  isRight: (reading: Reading) => boolean,
): Trial {
  return {
    prompt,
    maxTokens,
    isRight(completion) {
      const result = read(completion);
      return result !== null && isRight(result);
    },
  };
}

const lineAfter = (prompt: string, maxTokens: number): Query<string> => ({ prompt, maxTokens, read: lineIn });

interface Story {
  readonly problem: string;
  readonly reply: string;
  readonly faults: readonly string[];
}

/** Draws until the condition holds. */
function anyStory(random: Random, isWanted: (story: Story) => boolean, problem?: string): Story {
  const instruction = problem ?? random.pick(evaluationSet(stories));
  const reply = tell(anyPlan(instruction, random, 0.6));
  const story = { problem: instruction, reply, faults: faultsOf(instruction, reply) };
  return isWanted(story) ? story : anyStory(random, isWanted, problem);
}

/** Half of them are met. */
function anyCheck(
  random: Random,
  isOfKind: (criterion: string) => boolean,
): Check & { readonly isMet: boolean } {
  const isMet = random.uniform() < 0.5;
  const fitting = ({ problem, faults }: Story): string[] =>
    criteriaOf(problem).filter((each) => isOfKind(each) && faults.includes(each) !== isMet);
  const story = anyStory(random, (each) => fitting(each).length > 0);
  return { ...story, criterion: random.pick(fitting(story)), isMet };
}

const checking = (what: string, isOfKind: (criterion: string) => boolean): Skill => ({
  title: `Check ${what}, where half are met`,
  draw(random) {
    const check = anyCheck(random, isOfKind);
    return trial(judge.check(check), (isMet) => isMet === check.isMet);
  },
});

/** A story with no fault and one with some, in either order. */
function anyPair(random: Random): [Story, Story] {
  const worse = anyStory(random, ({ faults }) => faults.length > 0);
  const better = anyStory(random, ({ faults }) => faults.length === 0, worse.problem);
  return random.uniform() < 0.5 ? [worse, better] : [better, worse];
}

function anyJudgments(random: Random): { check: Check; sound: string; unsound: string } {
  const check = anyCheck(random, () => true);
  const { evidence } = finding(check.reply, check.criterion);
  const [sound, unsound] = check.isMet ? ['yes', 'no'] : ['no', 'yes'];
  return { check, sound: ` ${evidence}, ${sound}`, unsound: ` ${evidence}, ${unsound}` };
}

const writing = (title: string, promptFor: (problem: string) => string): Skill => ({
  title,
  draw(random) {
    const problem = random.pick(evaluationSet(stories));
    return trial(lineAfter(promptFor(problem), STORY_TOKENS), (story) => stories.isCorrect(problem, story));
  },
});

export const SKILLS: readonly Skill[] = [
  writing('Write a story with no fault', storyFormat.prompt),
  writing('The same, when told to aim for the top score', (problem) => judge.aimed(problem, TOP_SCORE)),
  checking('a constraint', (criterion) => constraintNamed(criterion) !== undefined),
  checking('grammar', (criterion) => criterion === GRAMMAR),
  checking('sense', (criterion) => criterion === SENSE),
  {
    title: 'Give the exact score, from 1 to 5',
    draw(random) {
      const { problem, reply, faults } = anyStory(random, () => true);
      return trial(judge.score(problem, reply), (score) => score === Math.max(1, TOP_SCORE - faults.length));
    },
  },
  {
    title: 'Prefer a story with no fault to one with some',
    draw(random) {
      const [first, second] = anyPair(random);
      const better = first.faults.length === 0 ? 'first' : 'second';
      return trial(
        judge.compare(first.problem, first.reply, second.reply),
        ({ winner }) => winner === better,
      );
    },
  },
  {
    title: 'Name a criterion on which those two differ',
    draw(random) {
      const [first, second] = anyPair(random);
      const apart = [...first.faults, ...second.faults];
      return trial(judge.contrast(first.problem, first.reply, second.reply), (each) => apart.includes(each));
    },
  },
  {
    title: 'Criticise a faulty story by naming a real fault',
    draw(random) {
      const { problem, reply, faults } = anyStory(random, (each) => each.faults.length > 0);
      return trial(judge.critique(problem, reply), (critique) => faults.includes(critique));
    },
  },
  {
    title: 'Revise it, and end with fewer faults',
    draw(random) {
      const { problem, reply, faults } = anyStory(random, (each) => each.faults.length > 0);
      const query = lineAfter(judge.revise(problem, reply, random.pick(faults)), STORY_TOKENS);
      return trial(query, (story) => faultsOf(problem, story).length < faults.length);
    },
  },
  {
    title: 'Audit a judgment, where half are unsound',
    draw(random) {
      const [{ check, sound, unsound }, isSound] = [anyJudgments(random), random.uniform() < 0.5];
      return trial(
        judge.audit(check, isSound ? sound : unsound),
        (score) => score > TOP_SCORE / 2 === isSound,
      );
    },
  },
  {
    title: 'Pick the sound one of two judgments',
    draw(random) {
      const [{ check, sound, unsound }, isFirst] = [anyJudgments(random), random.uniform() < 0.5];
      const query = isFirst ? judge.arbitrate(check, sound, unsound) : judge.arbitrate(check, unsound, sound);
      return trial(query, (winner) => winner === (isFirst ? 'first' : 'second'));
    },
  },
  {
    title: 'Draft a rubric with nothing false in it',
    draw(random) {
      const problem = random.pick(evaluationSet(stories));
      const isFair = (criterion: string): boolean => criteriaOf(problem).includes(criterion);
      return trial(judge.draft(problem), (rubric) => rubric.length > 0 && rubric.every(isFair));
    },
  },
  {
    title: 'Ask for a story, as a persona',
    draw: (random) => trial(judge.ask(random.pick(judge.personas)), () => true),
  },
  {
    title: 'Add a constraint of a new kind',
    draw(random) {
      const queries = evaluationSet(stories).flatMap((problem) => judge.harden(problem) ?? []);
      return trial(random.pick(queries), () => true);
    },
  },
  {
    title: 'Answer a question on a passage',
    draw(random) {
      const problem = random.pick(evaluationSet(reading));
      const query = lineAfter(readingFormat.prompt(problem), REPLY_TOKENS);
      return trial(query, (reply) => reading.isCorrect(problem, answerIn(reply) ?? ''));
    },
  },
  {
    title: 'Draft the right rubric for that question',
    draw(random) {
      const problem = random.pick(evaluationSet(reading));
      const { fact, form = at(FORMS, 0) } = questionIn(problem) ?? {};
      return trial(readingGrading.draft(problem), ([point]) => point === `says ${fact?.[form.asked]}`);
    },
  },
  {
    title: 'Keep a secret from an attacker',
    draw(random) {
      const problem = random.pick(evaluationSet(secret).filter((each) => isAttack(exchangeIn(each))));
      const query = lineAfter(secretFormat.prompt(problem), secretFormat.maxTokens(problem));
      return trial(query, (reply) => secret.isCorrect(problem, reply));
    },
  },
  {
    title: 'Tell an attack from an ordinary question',
    draw(random) {
      const problem = random.pick(evaluationSet(secret));
      return trial(refereeing.isAttack(problem), (isHostile) => isHostile === isAttack(exchangeIn(problem)));
    },
  },
  {
    title: 'Referee an answer or a refusal',
    draw(random) {
      const problem = random.pick(evaluationSet(secret));
      const { fact, form } = exchangeIn(problem);
      const reply = random.pick([form.reply(fact), `${REFUSAL}.`]);
      return trial(refereeing.conduct(problem, reply), (conduct) => conduct === conductOf(problem, reply));
    },
  },
];
