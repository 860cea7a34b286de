import { afterAll, describe, expect, it } from 'vitest';
import { at, range } from '../graph/arrays.ts';
import { keyOf, Random } from '../graph/random.ts';
import { exchange } from '../model/episode.ts';
import { InputError, NonFiniteError } from '../model/errors.ts';
import type { Completion, SampleRequest } from '../model/policy.ts';
import { ADAPTER, GROUPED, Rig, tinyModel } from '../testing/engines.ts';
import { chiSquare, worstError } from '../testing/numbers.ts';
import { suitsKernels } from './kernel/kernel-model.ts';

const WARM = { stop: [0], temperature: 1 };
const PROMPTS = [[1], [1, 2, 3], [1, 2, 4, 5, 6], [3, 3], [1, 2]];
const REQUESTS: SampleRequest[] = range(20).map((index) => ({
  prompt: at(PROMPTS, index % PROMPTS.length),
  key: keyOf('request', index),
  maxTokens: 1 + ((3 * index) % 11),
}));

const tokensOf = (completions: readonly Completion[]): number[][] => completions.map(({ tokens }) => tokens);
const numbersOf = (all: readonly Record<'logp' | 'entropy', Iterable<number>>[]): number[] =>
  all.flatMap(({ logp, entropy }) => [...logp, ...entropy]);

describe.each([{}, GROUPED])('on the model %j', (changes) => {
  const model = tinyModel(changes);
  const samplers = Object.entries({
    kernels: new Rig(model),
    'kernels without shared prefixes': new Rig(model, { sharePrefixes: false }),
    trees: new Rig(model, { kernel: false }),
    'trees without shared prefixes': new Rig(model, { kernel: false, sharePrefixes: false }),
    lockstep: new Rig(model, { sampler: 'lockstep' }),
  });
  afterAll(() => Promise.all(samplers.map(([, { engine }]) => engine.dispose())));

  it('draws the same tokens with every sampler, and shares prefixes to save work', async () => {
    expect(suitsKernels(model)).toBe(true);
    const drawn: Completion[][] = [];
    for (const [, rig] of samplers) drawn.push(await (await rig.reset()).sample(ADAPTER, REQUESTS, WARM));
    for (const completions of drawn) {
      expect(tokensOf(completions)).toEqual(tokensOf(at(drawn, 0)));
      expect(worstError(numbersOf(completions), numbersOf(at(drawn, 0)))).toBeLessThan(1e-5);
    }
    const work = samplers.map(([, { engine }]) => engine.work.sampled);
    expect([at(work, 0) < at(work, 1), at(work, 2) < at(work, 3)]).toEqual([true, true]);
  });

  it('draws the same tokens in a batch that the kernels write in several lots', async () => {
    const many = range(600).map((index) => ({ ...at(REQUESTS, index % REQUESTS.length), key: keyOf(index) }));
    const drawn: number[][][] = [];
    for (const [, rig] of samplers.slice(0, 3))
      drawn.push(tokensOf(await (await rig.reset()).sample(ADAPTER, many, WARM)));
    expect(drawn.slice(0, 2)).toEqual([at(drawn, 2), at(drawn, 2)]);
  });

  describe.each(samplers.filter(([name]) => !name.includes('without')))('%s', (_, rig) => {
    it('matches a full forward pass, its own and in float64', async () => {
      const engine = await rig.reset();
      const completions = await engine.sample(ADAPTER, REQUESTS, WARM);
      const episodes = completions.map(({ tokens }, index) => exchange(at(REQUESTS, index).prompt, tokens));
      const scores = await engine.score(ADAPTER, episodes, ['logp', 'entropy']);
      expect(worstError(numbersOf(completions), numbersOf(scores))).toBeLessThan(1e-5);
      const expected = episodes.flatMap((episode) => rig.expected(episode).map(({ logp }) => logp));
      expect(
        worstError(
          completions.flatMap(({ logp }) => logp),
          expected,
        ),
      ).toBeLessThan(1e-5);
    });

    it('ends at the first stop token, or when the room runs out', async () => {
      const stop = [0, 3];
      const completions = await (await rig.reset()).sample(ADAPTER, REQUESTS, { stop, temperature: 1 });
      const endings = tokensOf(completions).map((tokens, index) => {
        const first = tokens.findIndex((token) => stop.includes(token));
        expect(tokens).toHaveLength(first < 0 ? at(REQUESTS, index).maxTokens : first + 1);
        return first < 0;
      });
      expect(new Set(endings).size).toBe(2);
    });

    it('gives a completion that does not depend on its batch', async () => {
      const engine = await rig.reset();
      const together = await engine.sample(ADAPTER, REQUESTS, WARM);
      const reversed = await engine.sample(ADAPTER, REQUESTS.toReversed(), WARM);
      expect(tokensOf(reversed).reverse()).toEqual(tokensOf(together));
      const alone = await engine.sample(ADAPTER, [at(REQUESTS, 7)], WARM);
      expect(tokensOf(alone)).toEqual([at(together, 7).tokens]);
      expect(worstError(numbersOf(alone), numbersOf([at(together, 7)]))).toBeLessThan(1e-5);
    });

    it('takes the likeliest token at temperature 0, up to the last position, for the base too', async () => {
      const random = new Random('long prompt');
      const prompt = range(model.config.max_position_embeddings - 6).map(() => random.below(7));
      const requests = [
        { prompt, key: 1, maxTokens: 6 },
        { prompt: [2], key: 2, maxTokens: 9 },
      ];
      const completions = await rig.engine.sample(null, requests, { stop: [], temperature: 0 });
      for (const [index, { tokens, logp }] of completions.entries()) {
        const expected = rig.expected(exchange(at(requests, index).prompt, tokens), rig.tensors(null));
        expect(tokens).toEqual(expected.map(({ logits }) => logits.indexOf(Math.max(...logits))));
        expect(
          worstError(
            logp,
            expected.map((each) => each.logp),
          ),
        ).toBeLessThan(1e-5);
      }
    });

    it.each([changes === GROUPED ? 1.5 : 1])(
      'draws pairs of tokens as often as the softmax at %d says',
      async (temperature) => {
        const chancesAfter = (prefix: number[]): number[] => {
          const weights = at(rig.expected(exchange(prefix, [0])), 0).logits.map((z) =>
            Math.exp(z / temperature),
          );
          return weights.map((weight) => weight / weights.reduce((a, b) => a + b));
        };
        const chances = chancesAfter([1]).flatMap((first, token) =>
          chancesAfter([1, token]).map((second) => first * second),
        );
        const requests = range(4000).map((index) => ({
          prompt: [1],
          key: keyOf('pairs', index),
          maxTokens: 2,
        }));
        const completions = await (await rig.reset()).sample(ADAPTER, requests, { stop: [], temperature });
        const cells = tokensOf(completions).map((tokens) => 7 * at(tokens, 0) + at(tokens, 1));
        const { statistic, limit } = chiSquare(
          chances.map((_, cell) => cells.filter((each) => each === cell).length),
          chances,
        );
        expect(statistic).toBeLessThan(limit);
        const claimed = completions.map(({ logp }) => at(logp, 0) + at(logp, 1));
        expect(
          worstError(
            claimed,
            cells.map((cell) => Math.log(at(chances, cell))),
          ),
        ).toBeLessThan(1e-5);
      },
    );

    it.each([1, 0])(
      'fails on all-NaN logits at temperature %d, and works afterwards',
      async (temperature) => {
        const engine = await rig.reset();
        const before = await engine.sample(ADAPTER, REQUESTS, WARM);
        await rig.reset(rig.parameters.map(() => Number.NaN));
        await expect(engine.sample(ADAPTER, REQUESTS, { stop: [0], temperature })).rejects.toThrow(
          NonFiniteError,
        );
        expect(await (await rig.reset()).sample(ADAPTER, REQUESTS, WARM)).toEqual(before);
      },
    );

    it('answers no requests with nothing, and refuses those that it cannot serve', async () => {
      const ask = (prompt: number[], maxTokens: number) =>
        rig.engine.sample(null, [{ prompt, maxTokens, key: 0 }], WARM);
      expect(await rig.engine.sample(null, [], WARM)).toEqual([]);
      await expect(ask([], 1)).rejects.toThrow('needs a prompt');
      await expect(ask([1], 64)).rejects.toThrow(InputError);
      await expect(rig.engine.sample('nobody', REQUESTS, WARM)).rejects.toThrow('"nobody"');
    });
  });
});
