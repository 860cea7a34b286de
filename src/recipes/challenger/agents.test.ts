/** Challengers that search, break programs and explore: each test fails without its recipe's own idea. */
import { afterAll, describe, expect, it } from 'vitest';
import { repairBase, searchBase, workshopBase } from '../../tasks/agents/index.ts';
import { STATION_OF, STATIONS } from '../../tasks/agents/workshop/bench.ts';
import { harnessFor } from '../../testing/recipes.ts';
import { inRole } from '../rollout.ts';
import { newEntry } from '../shared/memory.ts';
import { earned, solveRate } from '../shared/rewards.ts';

const [search, repair, workshop] = [searchBase, repairBase, workshopBase].map(harnessFor);
afterAll(() => Promise.all([search, repair, workshop].map(({ engine }) => engine.dispose())));

const attempted = ({ groups }) => groups.filter(({ attempts }) => attempts.length > 0);
const attemptsOf = ({ groups }) => groups.flatMap(({ attempts }) => attempts);
const textsOf = ({ trained }) => trained.flatMap(({ texts }) => texts);
const step = (item) => `${item} ${STATION_OF.get(item)}`;

describe('search-self-play', () => {
  const settings = { problems: 48 };
  const isSound = ({ problem, proposal }) =>
    searchBase.task.isCorrect(problem, proposal.annotations['given answer']);

  it('finds out, with no verifier, the questions that do not have the given answer', async () => {
    const checked = await search.play('search-self-play', { settings });
    const unchecked = await search.play('search-self-play', {
      settings: { ...settings, 'check.documents': false },
    });
    expect(attempted(checked).length).toBeGreaterThan(20);
    expect(attempted(checked).filter((group) => !isSound(group))).toEqual([]);
    expect(attempted(unchecked).filter((group) => !isSound(group))).not.toEqual([]);
  });

  it('pays the asker what the solver fails, and trains one adapter in both roles', async () => {
    const played = await search.play('search-self-play', { settings });
    for (const group of played.groups.filter(({ heldOut }) => !heldOut))
      expect(earned(group.proposal)).toBe(group.attempts.length > 0 ? 1 - solveRate(group) : 0);
    expect(played.trained.map(({ adapter }) => adapter)).toEqual(['solver']);
    expect(new Set(textsOf(played).map((text) => text.split(' ')[0]))).toEqual(new Set(['about', '?']));
  });
});

describe('self-play-swe', () => {
  it('pays most for a bug that is seldom mended, and least for one that breaks nothing', async () => {
    const script = (prompt, index) =>
      prompt.endsWith('break ') && index === 0 ? `1=${prompt.slice(2, 4)} .` : undefined;
    const { groups } = await repair.play('self-play-swe', { settings: { problems: 32 }, script });
    const paid = new Map(
      groups
        .filter(({ attempts }) => attempts.length > 0)
        .map((each) => [solveRate(each), earned(each.proposal)]),
    );
    expect(earned(groups[0].proposal)).toBe(-1);
    expect([0, 0.25, 0.5, 0.75, 1].map((rate) => paid.get(rate).toFixed(2))).toEqual([
      '-0.80',
      '0.55',
      '0.10',
      '-0.35',
      '-0.80',
    ]);
  });

  it('sets its failed repairs again, as bugs on top of bugs', async () => {
    const [first, second] = await repair.steps(2, 'self-play-swe', { settings: { problems: 16 } });
    const again = second.groups.filter(({ proposal }) => !proposal).map(({ problem }) => problem);
    expect(again).toHaveLength(4);
    expect(first.state.failed).toEqual(expect.arrayContaining(again));
  });
});

it("self-challenging keeps only an order that its author's own calls fill", async () => {
  const script = (prompt, index) => {
    if (prompt === 'explore ') return `${step('brick')} `;
    return prompt.startsWith('explore ') ? `order ${index < 2 ? 'brick' : 'wall'} in6 .` : undefined;
  };
  const played = await workshop.play('self-challenging', { script });
  expect(played.groups.map(({ problem, attempts }) => [problem, attempts.length])).toEqual([
    ['brick', 4],
    ['brick', 4],
    ['wall', 0],
    ['wall', 0],
  ]);
  expect(textsOf(played).filter((text) => !text.startsWith('? brick '))).toEqual([]);
});

it('sesa turns failures into notes, which the solver reads and the challenger does not', async () => {
  const [first, second] = await search.steps(2, 'sesa', { settings: { problems: 24 } });
  const read = first.groups.flatMap((group) =>
    inRole(group, 'reflector').map(({ parentId }) => group.attempts.find(({ id }) => id === parentId)),
  );
  expect(new Set(read.map(earned))).toEqual(new Set([0]));
  const known = first.state.memory.map(({ text }) => text.replace(' ', ''));
  const handed = attemptsOf(second).flatMap(({ prompt }) => prompt.match(/\w+@\w+/g) ?? []);
  expect(handed).not.toEqual([]);
  expect(known).toEqual(expect.arrayContaining(handed));
  expect(second.groups.filter(({ proposal }) => !proposal.prompt.startsWith('about '))).toEqual([]);
  expect(second.trained.map(({ adapter }) => adapter)).toEqual(['solver', 'challenger']);
});

describe('skill-sp', () => {
  it('hands a skill to some proposers and to no solver, and their orders are built on it', async () => {
    const state = { memory: [newEntry(`${step('plank')} ${step('crate')}`, 0, null)] };
    const played = await workshop.play('skill-sp', { settings: { problems: 10 }, state });
    const steered = played.groups.filter(({ proposal }) => proposal.prompt === '#crate explore ');
    expect(steered).toHaveLength(6);
    expect(steered.filter(({ problem }) => /crate|cart/.test(problem)).length).toBeGreaterThan(3);
    expect(attemptsOf(played).filter(({ prompt }) => prompt.includes('#'))).toEqual([]);
    expect(played.state.memory.find(({ step: born }) => born === 0).uses).toBe(6);
  });

  it('adds a skill only if it works', async () => {
    const wrong = `brick ${STATIONS.find((each) => each !== STATION_OF.get('brick'))}`;
    const script = (prompt, index) =>
      / save \w+ $/.test(prompt) ? `${index === 0 ? step('plank') : wrong} .` : undefined;
    const { state } = await workshop.play('skill-sp', { settings: { problems: 24 }, script });
    expect(state.memory.map(({ text }) => text)).toEqual([step('plank')]);
  });
});

it("spade pays its designer the agent's regret, and trains on no hinted attempt", async () => {
  const played = await workshop.play('spade', { settings: { problems: 24 } });
  const regrets = attempted(played).map((group) => {
    const [hinted] = inRole(group, 'hinted');
    const regret =
      Number(hinted.answer !== null && workshopBase.task.isCorrect(group.problem, hinted.answer)) -
      solveRate(group);
    expect(hinted.prompt).toContain('#');
    expect(earned(group.proposal)).toBe(Math.max(0, regret));
    return regret;
  });
  expect(Math.max(...regrets)).toBeGreaterThan(0.5);
  expect(textsOf(played).filter((text) => text.includes('#'))).toEqual([]);
});
