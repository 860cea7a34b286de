/** Each test fails without its recipe's own idea. */
import { afterAll, describe, expect, it, vi } from 'vitest';
import { range } from '../../graph/arrays.ts';
import { packingBase, passageBase, repairBase, workshopBase } from '../../tasks/agents/index.ts';
import { patched, scoreOf } from '../../tasks/agents/packing/packing.ts';
import { testScore } from '../../tasks/agents/repair/repair.ts';
import { clockBase } from '../../tasks/clock.ts';
import { harnessFor } from '../../testing/recipes.ts';
import { inRole } from '../rollout.ts';
import { fitnessOf, textOf } from '../shared/population.ts';
import { earned } from '../shared/rewards.ts';

const harnesses = [packingBase, passageBase, repairBase, workshopBase, clockBase].map(harnessFor);
const [packing, passages, repair, workshop, clock] = harnesses;
afterAll(() => Promise.all(harnesses.map(({ engine }) => engine.dispose())));

async function adaptersOf({ engine }) {
  await engine.commit();
  return engine.save();
}

describe('theta-evolve', () => {
  it("ranks diffs by their children's scores, with a malformed one below the worst", async () => {
    const script = (_, index) => (index === 0 ? 'A .' : undefined);
    const { groups, trained } = await packing.play('theta-evolve', {
      script,
      settings: { problems: 1, groupSize: 8 },
    });
    const [{ problem, attempts }] = groups;
    const score = ({ answer }) => (answer === null ? 0 : scoreOf(patched(problem, answer)));
    const rewards = attempts.toSorted((a, b) => score(a) - score(b)).map(earned);
    expect(rewards).toEqual(rewards.toSorted((a, b) => a - b));
    expect([rewards[0], new Set(rewards).size > 4]).toEqual([-0.4, true]);
    expect(trained[0].texts).toHaveLength(8);
  });

  it('breeds from the best children, and its control learns nothing', async () => {
    const played = await packing.steps(6, 'theta-evolve', { settings: { mutation: 'random' } });
    const [best] = played.at(-1).state.population;
    expect(best.length).toBeGreaterThan(3);
    expect(fitnessOf(best)).toBe(scoreOf(textOf(best)));
    expect(fitnessOf(best)).toBeGreaterThan(best[0].score);
    expect(played.flatMap(({ trained }) => trained.flatMap(({ texts }) => texts))).toEqual([]);
  });
});

it('seal trains a copy on each self-edit, and imitates the one that its copy learnt most from', async () => {
  const script = (prompt, index) => {
    const [relation, first, second, cue] = prompt.split(' ');
    if (cue !== 'rewrite') return undefined;
    const lines =
      index % 4 === 2
        ? [
            [first, second],
            [second, first],
          ]
        : [[first, first]];
    return `${lines.map((people) => `? ${relation} ${people.join(' ')} `).join(', ')}.`;
  };
  const { trained, state } = await passages.play('seal', { script, settings: { problems: 1 } });
  expect(state.trials.map(({ kept }) => kept)).toEqual([false, false, true, false]);
  expect(state.trials[2].after).toBeGreaterThan(state.trials[2].before + 0.5);
  const imitated = trained.filter(({ adapter }) => adapter === 'solver').flatMap(({ texts }) => texts);
  expect(new Set(imitated.map((text) => text.includes(', ?')))).toEqual(new Set([true]));
  expect(Object.keys(await adaptersOf(passages))).toEqual(['solver']);
});

it("derl trains a student under each written reward, and pays the writer that student's score", async () => {
  const rewards = ['-2 right -2 worked .', '+2 worked +1 first .'];
  const script = (prompt, index) => (prompt === 'reward: ' ? rewards[index] : undefined);
  const settings = { students: 2, problems: 6, 'inner.steps': 6, exam: 32 };
  const { groups, state, trained } = await workshop.play('derl', { script, settings });
  const [harmful, helpful] = groups.flatMap((group) => inRole(group, 'designer'));
  expect([harmful, helpful].map(earned)).toEqual(state.trials.map(({ after }) => after));
  expect(earned(helpful)).toBeGreaterThan(earned(harmful));
  expect(groups[0].attempts[0].terms.map(({ name }) => name)).toEqual(['worked', 'first']);
  expect(trained.at(-1)).toMatchObject({
    adapter: 'designer',
    texts: rewards.map((each) => `reward: ${each}`),
  });
});

it('reward-search mutates the rewards that trained the best agents, each measured on a fresh one', async () => {
  const settings = { 'inner.steps': 1, exam: 8 };
  const [first, second] = await workshop.steps(2, 'reward-search', { settings });
  expect(first.state.trials.map(({ taught }) => taught === '+1 right')).toEqual([true, false, false]);
  const children = second.state.population.filter((member) => member.length === 2);
  expect(children.map(textOf).sort()).toEqual(second.state.trials.map(({ taught }) => taught).sort());
  for (const [parent, child] of children) {
    expect(first.state.population.map(textOf)).toContain(parent.text);
    expect(child.text).not.toBe(parent.text);
    expect(child.score).toBe(second.state.trials.find(({ taught }) => taught === child.text).after);
  }
  expect((await adaptersOf(workshop)).solver.updates).toBe(1);
});

describe('population-training', () => {
  it("trains each member on everybody's attempts", async () => {
    const sizes = async (shared) =>
      (await clock.play('population-training', { settings: { shared } })).trained.map(
        ({ texts }) => texts.length,
      );
    expect([await sizes(true), await sizes(false)]).toEqual([range(4).map(() => 64), range(4).map(() => 16)]);
  });

  it('replaces the worst member with the weights of a better one, at a mutated rate', async () => {
    const script = (_prompt, _index, adapter) => (adapter === 'member-1' ? '.' : undefined);
    const settings = { 'round.steps': 1, 'solver.lr': 0.002 };
    const { population } = (await clock.play('population-training', { script, settings })).state;
    expect(population.map((member) => member.length)).toEqual([1, 2, 1, 1]);
    const [parent, child] = population[1].map(({ text }) => Number(text.split(' ')[1]));
    expect(Math.max(parent / child, child / parent)).toBeCloseTo(1.6, 1);
    const adapters = await adaptersOf(clock);
    const from = population.findIndex((member) => textOf(member) === population[1][0].text);
    expect(adapters['member-1'].parameters).toEqual(adapters[`member-${from}`].parameters);
  });
});

it('coerl moves disjoint parts that cover the adapter, one after another, and reuses their attempts', async () => {
  const { engine } = clock;
  const perturb = vi.spyOn(engine, 'perturb');
  const { trained, groups } = await clock.play('coerl');
  const moves = perturb.mock.calls.filter(([, to]) => to === 'solver').map(([, , [noise]]) => noise);
  perturb.mockRestore();
  expect(moves.length).toBeGreaterThan(1);
  expect(trained[0].texts).toHaveLength(groups.length * 2 * moves.length);
  for (const [index, noise] of moves.entries())
    await engine.perturb('solver', `part-${index}`, [{ ...noise, scale: 1 }]);
  const adapters = await adaptersOf(clock);
  const timesMoved = [...adapters.solver.parameters].map(
    (value, place) =>
      moves.filter((_, index) => adapters[`part-${index}`].parameters[place] !== value).length,
  );
  expect(new Set(timesMoved)).toEqual(new Set([1]));
});

it('evoscale shows a patch with no verdict, and pays a revision what it adds', async () => {
  const { groups, trained } = await repair.play('evoscale', { settings: { problems: 24 } });
  const gains = groups.flatMap((group) =>
    inRole(group, 'revision').map((revision) => {
      const [after, before] = [revision, group.attempts.find(({ id }) => id === revision.parentId)].map(
        ({ answer }) => testScore(group.problem, answer),
      );
      expect(revision.prompt).not.toMatch(/[✓✗]/);
      expect(earned(revision)).toBe(after - before);
      return Math.sign(after - before);
    }),
  );
  expect(new Set(gains)).toEqual(new Set([-1, 0, 1]));
  expect(trained[0].texts.some((text) => /\d\? /.test(text))).toBe(true);
});
