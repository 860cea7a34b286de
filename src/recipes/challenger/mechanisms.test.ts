/** Each test fails if the mechanism that defines its recipe is removed. */
import { afterAll, describe, expect, it, vi } from 'vitest';
import { readLink } from '../../experiment/link.ts';
import { at, need } from '../../graph/arrays.ts';
import { clock, clockBase } from '../../tasks/clock.ts';
import { harnessFor, type Played, type Staging } from '../../testing/recipes.ts';
import {
  advantagesOf,
  levelOf,
  problemOf,
  proposalsOf,
  proposalsTrained,
  reportOf,
  rewardsOf,
  scriptOf,
} from '../../testing/scripts.ts';
import type { Rollout } from '../rollout.ts';

const { engine, play, steps } = harnessFor(clockBase);
afterAll(() => engine.dispose());

const [TRIVIAL, HARD, HOPELESS] = [problemOf(2), problemOf(3), problemOf(4)];
const MISSES: Record<string, number[]> = { [TRIVIAL]: [0], [HARD]: [0, 1, 1, 2], [HOPELESS]: [1, 2, 3, 4] };
/** The challenger asks one of each, and then writes nonsense. */
const oneOfEach = scriptOf((problem) => need(MISSES, problem), [TRIVIAL, HARD, HOPELESS, null]);

it('self-play pays its challenger most for the hardest problem that was solved', async () => {
  const played = await play('self-play', { script: oneOfEach });
  expect(advantagesOf(proposalsOf(played)).map((value) => Math.sign(value ?? 0))).toEqual([-1, 1, -1, -1]);
  expect(proposalsTrained(played, 'challenger')).toHaveLength(4);
});

it('r-zero pays its challenger most for an evenly split vote', async () => {
  const played = await play('r-zero', { script: oneOfEach, settings: { 'challenger.repetition': 0 } });
  expect(rewardsOf(proposalsOf(played))).toEqual([0, 1, 0.5, 0]);
});

it('diagevo pays its challenger by the vote, however many fresh attempts follow it', async () => {
  const settings = { 'challenger.repetition': 0, 'vote.fresh': 8 };
  expect(rewardsOf(proposalsOf(await play('diagevo', { script: oneOfEach, settings })))).toEqual([
    0, 1, 0.5, 0,
  ]);
});

describe('r-zero in version 2', () => {
  const defaultsOf = async (v: number) => {
    const { settings } = (await readLink(`#v=${v}&recipe=r-zero&task=clock`)).experiment;
    const { 'vote.malformed': malformed, 'challenger.repetitionOver': over } = settings;
    return { 'vote.malformed': malformed, 'challenger.repetitionOver': over };
  };
  const termOf = (name: string, played: Played) =>
    proposalsOf(played).map((each) => each?.terms?.find((term) => term.name === name)?.value);

  it.each([
    [1, [1, 0.5, 0], [false, false, false]],
    [2, [0.5, 0.5, 0], [true, true, false]],
  ])('pays under v=%i the uncertainties %j, and has a label: %j', async (v, uncertainties, labelled) => {
    const misses = { [TRIVIAL]: [null, null, 0, 1], [HARD]: [null, null, null, 0], [HOPELESS]: [null] };
    const script = scriptOf((problem) => need(misses, problem), [TRIVIAL, HARD, HOPELESS]);
    const played = await play('r-zero', { script, settings: { ...(await defaultsOf(v)), problems: 3 } });
    expect(termOf('uncertainty', played)).toEqual(uncertainties);
    expect(played.groups.map(({ vote }) => vote?.label !== null)).toEqual(labelled);
  });

  it.each([
    [1, 'What is 47 plus 8?', [-1, -1, -1]],
    [2, 'What is 47 plus 8?', [-2 / 3, -1 / 3, -2 / 3]],
    [2, '256 +3 ×43', [-1, -1, -1]],
  ])('charges under v=%i, on a task like %j, the repetitions %j', async (v, example, expected) => {
    const asked = ['What is 47 plus 8?', 'What is 41 plus 3?', 'What is 47 plus 8?'];
    const { challenge = expect.unreachable() } = clockBase.format;
    let next = 0;
    const format = {
      ...clockBase.format,
      prompt: () => clockBase.format.prompt(HARD),
      answerOf: () => '1',
      challenge: { ...challenge, read: () => at(asked, next++) },
    };
    const task = { ...clock, example, canonical: () => HARD, levelOf: () => 3, isCorrect: () => true };
    const played = await play('r-zero', {
      task,
      format,
      settings: { ...(await defaultsOf(v)), problems: 3 },
    });
    expect(termOf('repetition', played)).toEqual(expected);
  });
});

describe('absolute-zero', () => {
  it('trains one model in both roles, each against its own baseline', async () => {
    const played = await play('absolute-zero', { script: oneOfEach });
    expect(rewardsOf(proposalsOf(played))).toEqual([-0.5, 0.75, -0.5, -1]);
    expect(rewardsOf(at(played.groups, 1).attempts)).toEqual([1, -0.5, -0.5, -0.5]);
    const baselines = (rollouts: readonly (Rollout | undefined)[]) => [
      ...new Set(rollouts.map((each) => each?.advantage?.baseline)),
    ];
    expect(baselines(proposalsOf(played))).toEqual([expect.closeTo(-2 / 13)]);
    expect(baselines(played.groups.flatMap(({ attempts }) => attempts))).toEqual([expect.closeTo(-1.5 / 84)]);
    expect(played.trained).toHaveLength(1);
    expect(proposalsTrained(played, 'solver')).toHaveLength(4);
  });

  it('fills the place of a malformed problem from its store', async () => {
    const { groups, state } = await play('absolute-zero', { script: oneOfEach, state: [HARD] });
    expect(groups.slice(4).map(({ problem, attempts }) => [problem, attempts.length])).toEqual([[HARD, 4]]);
    expect(state).toEqual([HARD, TRIVIAL, HARD, HOPELESS]);
  });

  it("does not train on the frozen base's problems as if they were its own", async () => {
    const played = await play('absolute-zero', { script: oneOfEach, settings: { source: 'frozen' } });
    expect(proposalsTrained(played, 'solver')).toEqual([]);
  });
});

it('sqlm pays for partial agreement, and trains its challenger only at its turn', async () => {
  const played = await steps(2, 'sqlm', { script: oneOfEach, settings: { 'challenger.every': 2 } });
  expect(rewardsOf(proposalsOf(at(played, 1)))).toEqual([0, 1, 0, 0]);
  expect(played.map((each) => proposalsTrained(each, 'solver').length)).toEqual([0, 4]);
});

it("language-self-play pays the challenger for the solver's failures, even total ones", async () => {
  const played = await play('language-self-play', { script: oneOfEach });
  expect(rewardsOf(proposalsOf(played))).toEqual([-0.9, -0.15, 0.1, -1]);
  expect(proposalsTrained(played, 'solver')).toHaveLength(4);
});

it('serl rejects lookalikes, keeps middling votes, and trains only its solving', async () => {
  const [seed, novel, sure] = [problemOf(2), problemOf(6, 7), problemOf(5, 3)];
  const script = scriptOf((problem) => (problem === sure ? [0] : [0, 0, 1, 2]), [seed, novel, novel, sure]);
  const played = await play('serl', { script, state: Array(4).fill(seed) });
  const [tooLike, tooSure] = [
    'it is too like an earlier problem',
    'the vote is too one-sided to teach anything',
  ];
  expect(played.groups.slice(0, 4).map(({ skipped }) => skipped)).toEqual([
    tooLike,
    undefined,
    tooLike,
    tooSure,
  ]);
  expect(played.state).toEqual([...Array<string>(4).fill(seed), novel]);
  expect(proposalsTrained(played, 'solver')).toEqual([]);
});

it('serl votes only on its examples if it may not write', async () => {
  const played = await steps(2, 'serl', { settings: { examples: 3, writes: false } });
  for (const { groups, state } of played) {
    expect(state).toHaveLength(3);
    expect(groups.map(({ problem }) => problem)).toHaveLength(3);
    for (const { problem } of groups) expect(at(played, 0).state).toContain(problem);
  }
});

/** For variants: nothing is held out, and each ends in 9 or in 9+9, in turn. */
const nothingHeldOut = { ...clock, canonical: () => clock.canonical(TRIVIAL) };
function varying(solver: ReturnType<typeof scriptOf>): Staging {
  const script: typeof solver = (prompt, index, adapter) =>
    prompt.startsWith('|+') ? `${'+9'.repeat(1 + (index % 2))}.` : solver(prompt, index, adapter);
  return { script, task: nothingHeldOut };
}

it('svs varies only what it struggles with, and learns to write variants that are about as hard', async () => {
  const isStruggle = (problem: string) =>
    problem.endsWith('9+9') || (!problem.endsWith('9') && clock.levelOf(problem) > 5);
  const staging = varying(scriptOf((problem) => (isStruggle(problem) ? [0, 1, 1, 1] : [0])));
  const played = await play('svs', { ...staging, settings: { problems: 8, variants: 2 } });
  const parents = played.groups
    .slice(0, 8)
    .flatMap(({ problem }) => (problem && isStruggle(problem) ? problem : []));
  const variants = played.groups.slice(8);
  expect(parents.length).toSatisfy((count: number) => count > 0 && count < 8);
  expect(variants.map(({ problem }) => problem?.[0])).toEqual(
    parents.flatMap((parent) => [parent[0], parent[0]]),
  );
  expect(rewardsOf(variants.map(({ proposal }) => proposal)).filter((_, index) => index % 2 === 1)).toEqual(
    parents.map(() => 1),
  );
  expect(proposalsTrained(played, 'solver')).toHaveLength(variants.length);
});

it('svs keeps to a fixed data set, and can do without variants', async () => {
  const script = scriptOf(() => [0, 1, 1, 1]);
  const played = await steps(3, 'svs', { script, settings: { dataset: 5, variants: 0 }, reload: true });
  expect(at(played, 0).state).toHaveLength(5);
  for (const { groups } of played) {
    expect(groups).toHaveLength(4);
    for (const { problem } of groups) expect(at(played, 0).state).toContain(problem);
  }
  await expect(play('svs', { settings: { variants: 1 } })).rejects.toThrow(
    'variants: must be 0 or at least 2',
  );
});

it('eva evolves the problems whose best and worst attempts differed', async () => {
  const staging = varying(scriptOf((problem) => (clock.levelOf(problem) > 6 ? [0, 1] : [1])));
  const played = await steps(2, 'eva', { ...staging, settings: { problems: 12 } });
  const heads = at(played, 0).groups.flatMap((group) =>
    levelOf(group) > 6 ? (group.problem?.slice(0, 7) ?? []) : [],
  );
  const children = at(played, 1).groups.filter(({ proposal }) => proposal);
  expect(children).toHaveLength(6);
  for (const { problem } of children) expect(heads).toContain(problem?.slice(0, 7));
});

const studentOf = (adapter) => adapter?.replace(/^inner-\d+-/, '');

it("soar pays the teacher its student's gain, and promotes the best student", async () => {
  const copy = vi.spyOn(engine, 'copy');
  const script = scriptOf(
    (problem, adapter) => (clock.levelOf(problem) < 6 ? [0, 1] : [studentOf(adapter) === '1' ? 0 : 1]),
    [TRIVIAL, HARD],
  );
  const played = await play('soar', { script, settings: { exam: 2 } });
  expect(copy.mock.lastCall?.map(studentOf)).toEqual(['1', 'solver']);
  copy.mockRestore();
  expect(advantagesOf(proposalsOf(played))).toEqual([-1, 1, -1, 1]);
  const studied = played.trained.map(({ adapter, texts }) => [
    studentOf(adapter),
    [...new Set(texts.map((text) => text.split(':')[0]))],
  ]);
  expect(studied.slice(0, 2)).toEqual([
    ['0', [`?+${TRIVIAL}`]],
    ['1', [`?+${HARD}`]],
  ]);
  expect(proposalsTrained(played, 'challenger')).toHaveLength(4);
});

it('soar shows its students and their exam, and whose gain each problem earned', async () => {
  const script = scriptOf(
    (problem, adapter) => (clock.levelOf(problem) < 6 ? [0, 1] : [studentOf(adapter) === '1' ? 0 : 1]),
    [TRIVIAL, HARD],
  );
  const { reports, metrics } = await play('soar', { script, settings: { exam: 2 } });
  const [students, exam] = [reportOf(reports, 'students'), reportOf(reports, 'exam')];
  expect(students.note).toMatch(/^2 copies of the solver /);
  expect(students.groups.map(({ attempts }) => rewardsOf(attempts))).toEqual(Array(4).fill([1, 0, 1, 0]));
  expect(rewardsOf(proposalsOf(students))).toEqual(Array(4).fill(null));
  expect(exam.note).toBe('the solver scored 0% on 2 hard problems, and its students 0%, 100%');
  expect(proposalsOf(exam).map((each) => each?.annotations?.student)).toEqual([1, 2, 1, 2]);
  expect(rewardsOf(proposalsOf(exam))).toEqual([0, 1, 0, 1]);
  expect(metrics['solver/exam_gain']).toBe(1);
});

it.each([
  [false, [6, 7, 8]],
  [true, [8]],
])(
  'soar without its teacher trains on hard problems alone (hardest only: %s)',
  async (hardestOnly, levels) => {
    const settings = { problems: 24, groupSize: 2, teacher: false, 'exam.hardestOnly': hardestOnly };
    const { groups, trained } = await play('soar', { script: scriptOf(() => [0, 1]), settings });
    expect(new Set(groups.map(levelOf))).toEqual(new Set(levels));
    expect(trained.map(({ adapter }) => adapter)).toEqual(['solver']);
  },
);

describe('diagevo', () => {
  it.each([
    ['bloc', [1, 0.5], [false, false]],
    ['abstain', [0.5, 0.5], [true, true]],
  ])('with malformed attempts as %s pays %j, and has a label: %j', async (malformed, rewards, labelled) => {
    const misses = { [TRIVIAL]: [null, null, 0, 1], [HARD]: [null, null, null, 0] };
    const script = scriptOf((problem) => need(misses, problem), [TRIVIAL, HARD]);
    const settings = { problems: 2, 'challenger.repetition': 0, 'vote.malformed': malformed };
    const played = await play('diagevo', { script, settings });
    expect(rewardsOf(proposalsOf(played))).toEqual(rewards);
    expect(played.groups.map(({ vote }) => vote?.label !== null)).toEqual(labelled);
  });

  it('trusts a label only if it is well ahead, and files the failures under it', async () => {
    const script = scriptOf(
      (problem) => (problem === HARD ? [0, 0, 0, 1, 1] : [0, 0, 0, 1, 2]),
      [HARD, HOPELESS],
    );
    const { groups, state } = await play('diagevo', { script, settings: { problems: 2, groupSize: 5 } });
    expect(groups.map(({ skipped }) => skipped)).toEqual(['the vote is too close', undefined]);
    expect(state).toMatchObject({ first: 2, memory: [{ problem: HOPELESS, failures: 2 }] });
  });

  it('aims at a cause until it is mastered', async () => {
    const state = { first: 1e-6, memory: [{ cause: 'a cause', failures: 8, problem: '5+6+7+8' }] };
    const unsure = await play('diagevo', { ...varying(scriptOf(() => [0, 1])), state });
    expect(unsure.groups.map(({ problem }) => problem?.slice(0, 5))).toEqual(Array(4).fill('5+6+9'));
    expect(unsure.state).toMatchObject({ memory: [{ cause: 'a cause' }] });
    expect((await play('diagevo', { ...varying(scriptOf(() => [0])), state })).state).toMatchObject({
      memory: [],
    });
  });
});
