/** The compiled parts of GRPO in jax-js. Prompts are padded on the left, so every reply starts at one position. */
import { grad, jit, nn, numpy as np, random } from '@jax-js/jax';
import { at, mapValues, need } from '../../../src/graph/arrays.ts';
import { HIDDEN } from '../../../src/model/attention.ts';
import { headSize, type ModelConfig } from '../../../src/model/config.ts';
import { rotationTable } from '../../../src/model/decoder.ts';
import { loraName } from '../../../src/model/lora.ts';
import { LORA, OPTIMISER } from '../../../workers/benchmark/workload.ts';
import { type Cache, logitsOf, type Tensors } from './llama.ts';

export const [PROMPT, REPLY] = [10, 17];
/** The last token of a reply is never read. */
export const LENGTH = PROMPT + REPLY - 1;

export type Optimised = { adapter: Tensors; mean: Tensors; variance: Tensors };

function merged(base: Tensors, adapter: Tensors): Tensors {
  return mapValues(base, (weight, name) => {
    const [a, b] = [adapter[loraName(name, 'A')], adapter[loraName(name, 'B')]];
    return a && b
      ? weight.ref.add(
          np
            .matmul(b.ref, a.ref)
            .transpose()
            .mul(LORA.alpha / LORA.rank),
        )
      : weight.ref;
  });
}

export function compile(config: ModelConfig) {
  const pairs = headSize(config) / 2;
  const table = (wave: 'cos' | 'sin'): np.Array =>
    np.array(rotationTable(config, wave).slice(0, LENGTH * pairs)).reshape([LENGTH, pairs]);
  const [cosines, sines] = [table('cos'), table('sin')];

  /** `positions` is int32 [length], and `padding` int32 [batch]. */
  const context = (positions: np.Array, padding: np.Array, keys: number) => {
    const slots = np.arange(keys);
    const isPast = slots.ref.lessEqual(positions.ref.reshape([-1, 1]));
    return {
      cos: cosines.ref.slice(positions.ref).reshape([1, 1, -1, pairs]),
      sin: sines.ref.slice(positions).reshape([1, 1, -1, pairs]),
      mask: np.where(np.logicalAnd(isPast, slots.greaterEqual(padding.reshape([-1, 1, 1, 1]))), 0, HIDDEN),
    };
  };
  const drawn = (logits: np.Array, key: np.Array): np.Array =>
    random.categorical(key, logits.reshape([-1, config.vocab_size])).astype(np.int32);

  const prefill = jit((weights: Tensors, tokens: np.Array, padding: np.Array, key: np.Array) => {
    const caches: np.Array[] = [];
    const cache: Cache = (_layer, ...pair) => {
      for (const x of pair)
        caches.push(
          np.pad(x.ref, [
            [0, 0],
            [0, 0],
            [0, LENGTH - PROMPT],
            [0, 0],
          ]),
        );
      return pair;
    };
    const logits = logitsOf(config, weights, {
      tokens,
      ...context(np.arange(PROMPT), padding, PROMPT),
      cache,
      from: PROMPT - 1,
    });
    return { token: drawn(logits, key), caches };
  });

  const advance = jit(
    (
      weights: Tensors,
      token: np.Array,
      past: np.Array[],
      now: np.Array,
      padding: np.Array,
      key: np.Array,
    ) => {
      const isNow = np.arange(LENGTH).equal(now.ref).reshape([LENGTH, 1]);
      const caches: np.Array[] = [];
      const cache: Cache = (layer, ...pair) => {
        for (const [index, x] of pair.entries())
          caches.push(np.where(isNow.ref, x, at(past, 2 * layer + index)));
        return [at(caches, -2).ref, at(caches, -1).ref];
      };
      const logits = logitsOf(config, weights, {
        tokens: token.reshape([-1, 1]),
        ...context(now, padding, LENGTH),
        cache,
        from: 0,
      });
      return { token: drawn(logits, key), caches };
    },
  );

  /** On-policy, so the ratio is 1 and the gradient is that of −weight · logp. `weights` and `targets` are [batch, REPLY]. */
  const loss = (
    adapter: Tensors,
    base: Tensors,
    tokens: np.Array,
    padding: np.Array,
    targets: np.Array,
    weights: np.Array,
  ): np.Array => {
    const inputs = { tokens, ...context(np.arange(LENGTH), padding, LENGTH), from: PROMPT - 1 };
    const logits = logitsOf(config, merged(base, adapter), { ...inputs, cache: (_layer, ...pair) => pair });
    return nn
      .logSoftmax(logits, -1)
      .mul(nn.oneHot(targets, config.vocab_size))
      .sum(-1)
      .mul(weights)
      .sum()
      .neg();
  };

  const update = jit((state: Optimised, base: Tensors, batch: np.Array[], step: np.Array): Optimised => {
    const { learningRate, beta1, beta2, maxGradientNorm } = OPTIMISER;
    const kept = mapValues(state.adapter, (x) => x.ref);
    const raw: Tensors = grad(loss)(kept, base, at(batch, 0), at(batch, 1), at(batch, 2), at(batch, 3));
    const norm = np.sqrt(
      Object.values(raw)
        .map((x) => np.square(x.ref).sum())
        .reduce((a, b) => a.add(b)),
    );
    const shrink = np.minimum(1, np.trueDivide(maxGradientNorm, norm.add(1e-6)));
    const clipped = mapValues(raw, (x) => x.mul(shrink.ref));
    const mean = mapValues(state.mean, (x, name) => x.mul(beta1).add(need(clipped, name).ref.mul(1 - beta1)));
    const variance = mapValues(state.variance, (x, name) =>
      x.mul(beta2).add(np.square(need(clipped, name)).mul(1 - beta2)),
    );
    const corrected = (x: np.Array, beta: number): np.Array =>
      x.ref.div(np.subtract(1, np.power(beta, step.ref)));
    const adapter = mapValues(state.adapter, (x, name) =>
      x.sub(
        corrected(need(mean, name), beta1)
          .div(np.sqrt(corrected(need(variance, name), beta2)).add(1e-8))
          .mul(learningRate),
      ),
    );
    return { adapter, mean, variance };
  });

  return { merge: jit(merged), prefill, advance, update };
}
