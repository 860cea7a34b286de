/** Countdown, on a base that can also check a working: `! 2 3 5>11 2*3=6+5=11?` is followed by ` yes` or ` no`. */
import { at } from '../../graph/arrays.ts';
import type { Random } from '../../graph/random.ts';
import type { Format } from '../../model/format.ts';
import type { Verdict } from '../../model/judging.ts';
import { demonstrations, type Passage, type SymbolBase, type Trial } from '../base.ts';
import { percent } from '../percent.ts';
import { evaluationSet, trainingProblem } from '../split.ts';
import type { QuestionTask } from '../task.ts';
import { countdown, countdownBase, countdownPlan, roundOf } from './countdown.ts';

const [YES, NO] = [' yes', ' no'];
/** The share of texts that check a working. */
const CHECKED = 0.5;

const task: QuestionTask = {
  ...countdown,
  id: 'countdown-judged',
  title: 'Countdown, self-judged',
  summary: `${countdown.summary} This base can also say whether a working is right.`,
};

const verdict: Verdict = (problem, answer) => ({
  prompt: `!${countdownBase.format.prompt(problem).slice(1)} ${answer}?`,
  maxTokens: 1,
  read: (completion) => (completion === YES || completion === NO ? completion === YES : null),
});

const format: Format = { ...countdownBase.format, verdict };

/** The teacher's own working, or one for another target or with one number changed, which a solver might pass off. */
function anyWorking(problem: string, random: Random): string {
  const { numbers, target } = roundOf(problem);
  const roll = random.uniform();
  const used = roll < 0.2 ? numbers.with(random.below(numbers.length), 1 + random.below(6)) : numbers;
  const aim = roll > 0.9 ? random.below(16) : target;
  const answer =
    format.answerOf(problem, countdownPlan.demonstrate(`${used.join(' ')} = ${aim}`, random)) ?? '';
  if (roll < 0.8 || roll > 0.9) return answer;
  // A total that is simply made up.
  const moves = answer.split(/(?=[-+*])/);
  const place = 1 + random.below(moves.length - 1);
  return moves.with(place, at(moves, place).replace(/[-+*]/, random.pick(['+', '-', '*']))).join('');
}

function checked(random: Random): Passage[] {
  const problem = trainingProblem(task, random.pick([2, 3, 3, 4, 4, 4, 5, 5]), random);
  const answer = anyWorking(problem, random);
  return [
    { by: 'environment', text: verdict(problem, answer).prompt },
    { by: 'model', text: task.isCorrect(problem, answer) ? YES : NO, weight: 3 },
  ];
}

function checkTrial(random: Random, isRight = random.uniform() < 0.5): Trial {
  const problem = random.pick(evaluationSet(task));
  const answer = anyWorking(problem, random);
  if (task.isCorrect(problem, answer) !== isRight) return checkTrial(random, isRight);
  const query = verdict(problem, answer);
  return { ...query, isRight: (completion) => query.read(completion) === isRight };
}

export const countdownJudgedBase: SymbolBase<QuestionTask> = {
  task,
  name: 'countdown-judged-1',
  format,
  pretraining: demonstrations(task, format, {
    ...countdownPlan,
    symbols: [...countdownPlan.symbols, '!', YES, NO],
    steps: 7000,
    mix: (random, usual) => (random.uniform() < CHECKED ? checked(random) : usual()),
    alsoTaught: `Those make up half of the texts. The other ${percent(CHECKED)} check a working, and their verdicts are right.`,
    skills: [{ title: 'Check a working, where half are right', draw: (random) => checkTrial(random) }],
  }),
};
