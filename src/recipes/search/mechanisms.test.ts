/** Each test fails without its recipe's own idea. */
import { afterAll, describe, expect, it, vi } from 'vitest';
import { mean, total } from '../../learn/statistics.ts';
import { searchBase, workshopBase } from '../../tasks/agents/index.ts';
import { STATION_OF } from '../../tasks/agents/workshop/bench.ts';
import { countdownBase } from '../../tasks/countdown/countdown.ts';
import { harnessFor } from '../../testing/recipes.ts';
import { childrenOf, inRole } from '../rollout.ts';
import { newEntry } from '../shared/memory.ts';
import { earned, solveRate } from '../shared/rewards.ts';

const harnesses = [countdownBase, searchBase, workshopBase].map(harnessFor);
const [countdown, search, workshop] = harnesses;
afterAll(() => Promise.all(harnesses.map(({ engine }) => engine.dispose())));

describe('rstar-math', () => {
  it('sends every descent from the root, and imitates only right replies', async () => {
    const { groups, trained } = await countdown.play('rstar-math', { settings: { problems: 12 } });
    for (const group of groups.filter((each) => inRole(each, 'step').length > 0)) {
      const steps = inRole(group, 'step');
      const visitsOf = (some) => total(some.map(({ annotations }) => annotations?.visits ?? 0));
      expect(visitsOf(steps.filter(({ parentId }) => parentId === null))).toBe(6);
      for (const step of steps)
        expect(visitsOf(childrenOf(group, step))).toBeLessThanOrEqual(step.annotations.visits);
    }
    const right = groups.flatMap(({ attempts }) =>
      attempts.filter(earned).map((each) => each.prompt + each.completion),
    );
    expect(right).toEqual(expect.arrayContaining(trained[0].texts));
  });

  it('learns a scorer that rates the ends of right replies above those of wrong ones, on new problems', async () => {
    const settings = { problems: 32, 'solver.frozen': true };
    const { groups } = (await countdown.steps(4, 'rstar-math', { settings })).at(-1);
    const rated = (reward) =>
      groups.flatMap((group) =>
        group.attempts
          .filter((each) => earned(each) === reward)
          .map(({ parentId }) => group.related.find(({ id }) => id === parentId).annotations.scorer),
      );
    expect(mean(rated(1))).toBeGreaterThan(mean(rated(0)) + 0.1);
  });
});

it('scaling-inter allows more calls in each third of the run, and no attempt has more', async () => {
  const settings = { steps: 3, problems: 16, 'horizon.first': 0.5, 'solver.frozen': true };
  const longest = (await search.steps(3, 'scaling-inter', { settings })).map(({ groups }) =>
    Math.max(
      ...groups.flatMap(({ attempts }) => attempts.map(({ completion }) => completion.split('→').length - 1)),
    ),
  );
  expect(longest).toEqual([3, 4, 6]);
});

it('webrl writes new tasks from those that it failed, and needs the verifier only once', async () => {
  const isCorrect = vi.fn(workshopBase.task.isCorrect);
  const staging = { task: { ...workshopBase.task, isCorrect }, settings: { problems: 16 } };
  const [first, second] = await workshop.steps(2, 'webrl', staging);
  const failed = first.groups.filter((group) => solveRate(group) < 1).map(({ problem }) => problem);
  const written = second.groups.filter(({ proposal }) => proposal);
  expect(written.length).toBeGreaterThan(2);
  expect(failed).toEqual(expect.arrayContaining(written.map(({ parent }) => parent)));
  const asked = new Set(isCorrect.mock.calls.map(([problem]) => problem));
  expect(asked).toEqual(new Set(first.groups.map(({ problem }) => problem)));
  const agreed = second.groups.flatMap(({ problem, attempts }) =>
    attempts.map((each) =>
      Number(earned(each) === Number(each.answer !== null && isCorrect(problem, each.answer))),
    ),
  );
  expect(mean(agreed)).toBeGreaterThan(0.8);
});

describe('agent-evolver', () => {
  const memory = [...STATION_OF]
    .filter((_, index) => index % 3 === 0)
    .map((step) => newEntry(step.join(' '), 0, null));
  const play = (settings) =>
    workshop.play('agent-evolver', { settings: { problems: 8, ...settings }, state: { memory } });

  it('guides half of the attempts with tools, and trains as if there had been none', async () => {
    const { groups, trained } = await play({});
    const tried = groups.filter(({ attempts }) => attempts.length > 0);
    expect(tried.map(({ attempts }) => attempts.map(({ prompt }) => prompt.includes('#')))).toEqual(
      tried.map(() => [true, true, false, false]),
    );
    expect(trained[0].texts.filter((text) => /#|saved/.test(text))).toEqual([]);
  });

  it('credits the hits of an attempt above its misses', async () => {
    const gaps = async (attribution) => {
      const [{ texts, inputs }] = (await play({ attribution })).trained;
      return texts.flatMap((text, row) => {
        // Each call is two tokens.
        const creditOf = (response) => inputs[row].advantage[2 * text.match(/→\w+/g).indexOf(response)];
        return text.includes('→made') && text.includes('→none') ? creditOf('→made') - creditOf('→none') : [];
      });
    };
    expect(mean(await gaps(0.5))).toBeGreaterThan(0.5);
    expect(new Set(await gaps(0))).toEqual(new Set([0]));
  });
});
