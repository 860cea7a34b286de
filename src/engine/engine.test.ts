/** Updates, and the keeping of adapters. */
import { afterAll, beforeEach, describe, expect, it, vi } from 'vitest';
import { at, range } from '../graph/arrays.ts';
import { imitationLoss } from '../learn/imitation-loss.ts';
import { exchange } from '../model/episode.ts';
import { NonFiniteError } from '../model/errors.ts';
import { ADAM, ADAPTER, EXECUTORS, Rig, tinyModel } from '../testing/engines.ts';
import { dot, worstError } from '../testing/numbers.ts';

const EPISODE = exchange([1, 2], [3, 4, 0]);
const lesson = (weight = 1) => [{ episode: EPISODE, inputs: { weight } }];

describe.each(EXECUTORS)('with %j', (options) => {
  const rig = new Rig(tinyModel({ num_hidden_layers: 1 }), options);
  const { engine } = rig;
  const teach = (name = ADAPTER) => engine.update(name, lesson(), imitationLoss, ADAM);
  const logpOf = async (name: string | null) => at(await engine.score(name, [EPISODE], ['logp']), 0).logp;
  const greedy = (name: string) =>
    engine.sample(name, [{ prompt: [1, 2], key: 0, maxTokens: 5 }], { stop: [0], temperature: 0 });
  beforeEach(() => rig.reset());
  afterAll(() => engine.dispose());

  it.each([-1, 0.5, 1000])('refuses the token %d, which is not in the vocabulary', async (token) => {
    const request = { prompt: [1, token], key: 0, maxTokens: 1 };
    await expect(engine.sample(ADAPTER, [request], { stop: [], temperature: 1 })).rejects.toThrow(
      `no token ${token}`,
    );
    await expect(engine.score(ADAPTER, [exchange([1], [token])], ['logp'])).rejects.toThrow(
      `no token ${token}`,
    );
  });

  it("takes Adam's first step against the gradient, and reports the loss and the norm", async () => {
    const { vector, loss } = await engine.gradient(ADAPTER, lesson(), imitationLoss);
    const norm = Math.sqrt(dot(vector, vector));
    expect(await teach()).toEqual({ terms: { loss }, gradientNorm: expect.closeTo(norm, 3) });
    const clipped = vector.map((value) => value / Math.max(1, norm));
    const expected = clipped.map(
      (g, i) => at(rig.parameters, i) - (ADAM.learningRate * g) / (Math.abs(g) + 1e-8),
    );
    expect(worstError((await rig.read()).parameters, expected)).toBeLessThan(1e-6);
  });

  it('learns a reply from a fresh adapter, and leaves the base as it was', async () => {
    const base = await logpOf(null);
    await engine.create('pupil', 5);
    expect(await logpOf('pupil')).toEqual(base);
    expect(at(await greedy('pupil'), 0).tokens).not.toEqual([3, 4, 0]);
    for (const _ of range(40)) await teach('pupil');
    expect(at(await greedy('pupil'), 0).tokens).toEqual([3, 4, 0]);
    expect(await logpOf(null)).toEqual(base);
  });

  it.each([
    ['a NaN loss', Number.NaN, ADAM],
    ['a gradient that overflows', 1e30, ADAM],
    ['a step that overflows', 1, { ...ADAM, learningRate: 1e39 }],
  ])('never applies %s, and carries none of it into the next update', async (_, weight, optimiser) => {
    await engine.copy(ADAPTER, 'twin');
    const before = await rig.read();
    await expect(engine.update(ADAPTER, lesson(weight), imitationLoss, optimiser)).rejects.toThrow(
      NonFiniteError,
    );
    expect(await rig.read()).toEqual(before);
    expect(await teach()).toEqual(await teach('twin'));
  });

  it('takes no step on a batch in which the model wrote nothing', async () => {
    for (const batch of [[], [{ episode: exchange([1], []), inputs: { weight: 1 } }]])
      expect(await engine.update(ADAPTER, batch, imitationLoss, ADAM)).toEqual({
        terms: { loss: 0 },
        gradientNorm: 0,
      });
    expect((await rig.read()).updates).toBe(0);
  });

  it('queues overlapping calls in their order, past one that fails', async () => {
    const calls = [
      teach,
      () => greedy(ADAPTER),
      () => logpOf('nobody').catch(String),
      teach,
      () => logpOf(ADAPTER),
    ];
    const inTurn = [];
    for (const call of calls) inTurn.push(await call());
    await rig.reset();
    expect(await Promise.all(calls.map((call) => call()))).toEqual(inTurn);
  });

  it('never starts a call while another is waiting on the runtime', async () => {
    const gate = { open: (): void => undefined };
    const opened = new Promise<void>((resolve) => {
      gate.open = resolve;
    });
    const download = vi.spyOn(rig.runtime, 'download').mockImplementationOnce(() => opened.then(() => []));
    const calls = [engine.perturb(ADAPTER, 'a', []).catch(String), engine.perturb(ADAPTER, 'b', [])];
    await new Promise((resolve) => setTimeout(resolve));
    expect(download).toHaveBeenCalledTimes(1);
    gate.open();
    await Promise.all(calls);
    expect(download).toHaveBeenCalledTimes(2);
    download.mockRestore();
  });

  it("copies an adapter with its optimiser's state, after which the two are apart", async () => {
    await teach();
    await engine.copy(ADAPTER, 'copy');
    const copied = await rig.read('copy');
    await teach();
    expect(await rig.read('copy')).toEqual(copied);
    await teach('copy');
    expect(await rig.read('copy')).toEqual(await rig.read());
    await engine.remove('copy');
    await expect(teach('copy')).rejects.toThrow('no adapter named "copy"');
  });

  it("blends parameters, and keeps the target's own optimiser", async () => {
    await engine.create('other', 1);
    await teach();
    const [ours, other] = [await rig.read(), await rig.read('other')];
    await engine.blend(ADAPTER, { [ADAPTER]: 0.75, other: 0.25 });
    const parameters = ours.parameters.map((value, i) => 0.75 * value + 0.25 * at(other.parameters, i));
    expect(await rig.read()).toEqual({ ...ours, parameters });
    const expected = rig.expected(EPISODE, rig.tensors(parameters)).map(({ logp }) => logp);
    expect(worstError(await logpOf(ADAPTER), expected)).toBeLessThan(1e-5);
  });

  it('perturbs by keyed noise of the given size, which its opposite undoes', async () => {
    await engine.perturb(ADAPTER, 'noisy', [{ key: 3, scale: 0.1 }]);
    const noise = (await rig.read('noisy')).parameters.map((value, i) => value - at(rig.parameters, i));
    expect(Math.sqrt(dot(noise, noise) / noise.length)).toBeCloseTo(0.1, 1.7);
    await engine.perturb('noisy', 'back', [
      { key: 3, scale: -0.04 },
      { key: 3, scale: -0.06 },
    ]);
    expect(worstError((await rig.read('back')).parameters, rig.parameters)).toBeLessThan(1e-6);
  });

  it('saves, and rolls back to, the last commit', async () => {
    const [saved, logp] = [await engine.save(), await logpOf(ADAPTER)];
    await teach();
    await engine.create('late', 1);
    expect(await engine.save()).toEqual(saved);
    await engine.rollBack();
    expect(await logpOf(ADAPTER)).toEqual(logp);
    await expect(logpOf('late')).rejects.toThrow('no adapter named "late"');
  });

  it('goes on to the same bits after saving and loading', async () => {
    await teach();
    await engine.commit();
    const saved = structuredClone(await engine.save());
    await teach();
    const straight = await rig.read();
    await engine.load(saved);
    await teach();
    expect(await rig.read()).toEqual(straight);
  });
});
