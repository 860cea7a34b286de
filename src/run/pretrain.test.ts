import { expect, it, onTestFinished, vi } from 'vitest';
import { at, range } from '../graph/arrays.ts';
import { Random } from '../graph/random.ts';
import { challengeOf } from '../model/format.ts';
import { AGENT_BASES } from '../tasks/agents/index.ts';
import { hasProblems } from '../tasks/base.ts';
import { clockBase } from '../tasks/clock.ts';
import { SHIPPED_BASES } from '../tasks/index.ts';
import { isHeldOut } from '../tasks/split.ts';
import { testRuntime } from '../testing/graphs.ts';
import { pretrain } from './pretrain.ts';

/** A task that borrows another's base borrows its pretraining too. */
const pretrained = SHIPPED_BASES.filter(
  (base) => SHIPPED_BASES.find(({ pretraining }) => pretraining === base.pretraining) === base,
);

// The agents' bases, those that see, and `english-1` write their texts without the format. Their own tests read those.
const isPlain = (base) => !base.pictures && base.name !== 'english-1' && !AGENT_BASES.includes(base);
it.each(pretrained.filter(hasProblems).filter(isPlain))(
  'never shows the base of $task.id a held-out problem, to solve or to pose',
  ({ task, format, pretraining }) => {
    const spies = [vi.spyOn(format, 'prompt'), vi.spyOn(challengeOf(format), 'write')];
    onTestFinished(() => {
      for (const spy of spies) spy.mockRestore();
    });
    for (const index of range(1000)) pretraining.sample(new Random('lessons', index));
    const [solved = [], posed = []] = spies.map(({ mock }) => mock.calls.map(([problem]) => problem));
    expect(Math.min(solved.length, posed.length)).toBeGreaterThan(0);
    expect([...solved, ...posed].filter((problem) => isHeldOut(task, problem))).toEqual([]);
  },
);

it('starts from chance, improves, and depends on its seed alone', async () => {
  const train = async (seed: number) => {
    const losses: number[] = [];
    const { tensors } = await pretrain(testRuntime(), clockBase, {
      seed,
      steps: 4,
      onStep: (_, loss) => void losses.push(loss),
    });
    return {
      losses,
      bytes: Buffer.concat(Object.values(tensors).map(({ data }) => Buffer.from(data.slice().buffer))),
    };
  };
  const [first, again, other] = [await train(1), await train(1), await train(2)];
  expect(at(first.losses, 0)).toBeCloseTo(Math.log(clockBase.pretraining.symbols.length), 0);
  expect(at(first.losses, -1)).toBeLessThan(at(first.losses, 0));
  expect([first.bytes.equals(again.bytes), first.bytes.equals(other.bytes)]).toEqual([true, false]);
});
