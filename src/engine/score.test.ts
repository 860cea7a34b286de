import { afterAll, describe, expect, it } from 'vitest';
import { at, range } from '../graph/arrays.ts';
import { exchange } from '../model/episode.ts';
import { NonFiniteError } from '../model/errors.ts';
import type { ScoreOutput } from '../model/policy.ts';
import { ADAPTER, DIALOGUE, EXECUTORS, Rig, tinyModel } from '../testing/engines.ts';
import { worstError } from '../testing/numbers.ts';

const TOP = 3;
/** With a repeat, a prefix of another, and one in which the model is silent. */
const EPISODES = [
  exchange([4], [2, 5, 1]),
  DIALOGUE,
  exchange([1, 2], []),
  exchange([1, 2], [3]),
  exchange([4], [2, 5, 1]),
  exchange([1], [2, 3, 0]),
];

type Expected = ReturnType<Rig['expected']>[number];
const ranked = ({ logits }: Expected): number[] =>
  range(logits.length)
    .sort((a, b) => at(logits, b) - at(logits, a))
    .slice(0, TOP);
const MEANINGS: Record<ScoreOutput, (expected: Expected) => number | number[]> = {
  logp: ({ logp }) => logp,
  entropy: ({ entropy }) => entropy,
  meanLogit: ({ logits }) => logits.reduce((a, b) => a + b) / logits.length,
  logSumExp: ({ logits }) => Math.log(logits.reduce((total, logit) => total + Math.exp(logit), 0)),
  hidden: ({ hidden }) => hidden,
  topTokens: ranked,
  topLogp: (expected) => ranked(expected).map((token) => at(expected.logProbabilities, token)),
};
const OUTPUTS = Object.keys(MEANINGS) as ScoreOutput[];

describe.each(EXECUTORS)('with %j', (options) => {
  const rig = new Rig(tinyModel(), options);
  afterAll(() => rig.engine.dispose());

  it.each([ADAPTER, null])(
    "gives every output at the model's tokens alone, for the adapter %s",
    async (adapter) => {
      const scores = await (await rig.reset()).score(adapter, EPISODES, OUTPUTS, TOP);
      const tensors = rig.tensors(adapter === null ? null : rig.parameters);
      for (const output of OUTPUTS) {
        const expected = EPISODES.map((episode) => rig.expected(episode, tensors).flatMap(MEANINGS[output]));
        const got = scores.map((each) => [...each[output]]);
        expect(
          got.map(({ length }) => length),
          output,
        ).toEqual(expected.map(({ length }) => length));
        expect(worstError(got.flat(), expected.flat()), output).toBeLessThan(1e-5);
      }
    },
  );

  it('has nothing to say where the model wrote nothing', async () => {
    expect(await rig.engine.score(null, [], ['logp'])).toEqual([]);
    expect(await rig.engine.score(null, [exchange([1], [])], ['logp'])).toEqual([
      { logp: new Float32Array() },
    ]);
  });

  it('refuses text that is too long, or that starts with the model', async () => {
    const score = (prompt: number[], reply: number[]) =>
      rig.engine.score(null, [exchange(prompt, reply)], ['logp']);
    await expect(score([1], Array<number>(64).fill(1))).rejects.toThrow('65 tokens');
    await expect(score([], [1, 2])).rejects.toThrow(/environment/);
  });

  it('fails on NaN', async () => {
    const engine = await rig.reset(rig.parameters.map(() => Number.NaN));
    await expect(engine.score(ADAPTER, EPISODES, OUTPUTS, TOP)).rejects.toThrow(NonFiniteError);
  });
});
