/** What every task must keep to. */

import { describe, expect, it } from 'vitest';
import { baseFor, taskNamed } from '../experiment/registry.ts';
import { range } from '../graph/arrays.ts';
import { Random } from '../graph/random.ts';
import { InputError } from '../model/errors.ts';
import { challengeOf } from '../model/format.ts';
import { symbolTokenizer } from '../model/tokenizer.ts';
import { refusalOf } from '../testing/refusals.ts';
import { hasProblems } from './base.ts';
import { kuhnPoker } from './games/kuhn-poker.ts';
import { BUILT_IN, SHIPPED_BASES } from './index.ts';
import { evaluationSet, isHeldOut, trainingProblem } from './split.ts';
import { defineTask, isRight, withoutVerifier } from './task.ts';
import { calculator } from './tools/calculator-task.ts';

it('finds tasks by their ids, and names an unknown one', () => {
  for (const base of BUILT_IN) {
    expect(baseFor(base.task.id)).toBe(base);
    expect(taskNamed(base.task.id)).toBe(base.task);
  }
  expect(() => taskNamed('constructor')).toThrow(/^task: "constructor" is not one of .*clock/);
});

describe('defineTask', () => {
  const least = {
    id: 'doubling',
    generate: (level: number, random: Random) => `${level}:${random.below(1000)}`,
    isCorrect: (problem: string, answer: string) => answer === problem + problem,
  };

  it('fills in all that a question leaves out', () => {
    const task = defineTask(least);
    expect(task).toMatchObject({
      ...least,
      kind: 'question',
      title: 'doubling',
      summary: '',
      levels: [1],
      levelUnit: 'difficulty',
      singleAnswer: true,
    });
    expect([task.levelOf('any'), task.canonical(' 1:7'), task.readProblem(' 1:7\n')]).toEqual([
      1,
      ' 1:7',
      '1:7',
    ]);
    expect(task.example).toMatch(/^1:\d+$/);
    expect(defineTask(least).example).toBe(task.example);
  });

  it('takes the level and the example from the only level that is given', () => {
    const task = defineTask({ ...least, levels: [3] });
    expect([task.levelOf('any'), task.example]).toEqual([3, expect.stringMatching(/^3:/)]);
  });

  it('keeps all that is given', () => {
    const whole = {
      ...least,
      title: 'Doubling',
      summary: 'Say it twice.',
      levels: [2, 3],
      levelUnit: 'digits',
      levelOf: () => 3,
      canonical: () => 'one form',
      singleAnswer: false,
      readProblem: () => '2:0',
      example: '2:1',
    };
    expect(defineTask(whole)).toEqual({ ...whole, kind: 'question' });
  });

  it('adds nothing to an episode or a game', () => {
    expect(defineTask(calculator)).toBe(calculator);
    expect(defineTask(kuhnPoker)).toBe(kuhnPoker);
  });

  it('refuses several levels with no way to tell them apart', () => {
    expect(refusalOf(() => defineTask({ ...least, levels: [1, 2] }))).toBe(
      'task: doubling has several levels, and so needs levelOf',
    );
  });
});

// A game holds nothing out and poses nothing. `games/games.test.ts` has its contract, and `pictures/`, `english/` and `agents/` have their own.
const IN_TEXT = SHIPPED_BASES.filter(hasProblems).filter(
  ({ pictures, name, speaks }) => !pictures && !speaks && name !== 'english-1',
);
describe.each(IN_TEXT)('$task.id', ({ task, format, pretraining, probes = [] }) => {
  const challenge = challengeOf(format);
  const random = new Random('contract', task.id);
  const problems = task.levels.flatMap((level) => range(40).map(() => trainingProblem(task, level, random)));
  const heldOut = evaluationSet(task);
  const tokenizer = symbolTokenizer(pretraining.symbols);

  it('holds out at least 500 distinct problems, from every level, and always the same', () => {
    expect(new Set(heldOut).size).toBeGreaterThanOrEqual(500);
    expect(new Set(heldOut.map(task.levelOf))).toEqual(new Set(task.levels));
    expect(heldOut.filter((problem) => !isHeldOut(task, problem))).toEqual([]);
    expect(evaluationSet({ ...task })).toEqual(heldOut);
  });

  it('never offers any form of a held-out problem for training', () => {
    const forms = new Set(heldOut.map(task.canonical));
    expect(problems.filter((problem) => forms.has(task.canonical(problem)))).toEqual([]);
  });

  it('generates problems of the level asked for', () => {
    expect(task.levels.map((level) => task.levelOf(task.generate(level, random)))).toEqual(task.levels);
  });

  it('reads back its own problems, typed or posed', () => {
    expect(task.levels).toContain(task.levelOf(task.readProblem(task.example)));
    for (const problem of problems) {
      expect(task.readProblem(problem)).toBe(problem);
      const posed = challenge.write(problem);
      expect(challenge.read(posed)).toBe(problem);
      expect(tokenizer.encode(posed).length).toBeLessThanOrEqual(challenge.maxTokens);
    }
  });

  it('can write its prompts, demonstrations and probes in its own symbols', () => {
    expect(tokenizer.encode(format.stop)).toHaveLength(1);
    for (const problem of problems) {
      const reply = pretraining.demonstrate(problem, random);
      expect(tokenizer.decode(tokenizer.encode(format.prompt(problem)))).toBe(format.prompt(problem));
      expect(tokenizer.encode(reply).length).toBeLessThanOrEqual(format.maxTokens(problem));
    }
    for (const { prompt, target } of probes) expect(tokenizer.encode(prompt + target)).not.toEqual([]);
  });

  it('gives nothing for an empty reply, and refuses an empty problem', () => {
    for (const problem of problems) expect(isRight(task, problem, format.answerOf(problem, ''))).toBe(false);
    expect(challenge.read('')).toBeNull();
    expect(() => task.readProblem('')).toThrow(InputError);
  });

  it('keeps the answers from recipes that may not see them', () => {
    for (const secret of ['probes', 'base', 'pretraining']) expect(task).not.toHaveProperty(secret);
    for (const secret of ['probes', 'base', 'pretraining', 'isCorrect', 'reward', 'tutor'])
      expect(withoutVerifier(task)).not.toHaveProperty(secret);
  });
});
