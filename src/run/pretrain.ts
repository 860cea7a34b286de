/** Makes a base model from a seed. */

import { Engine } from '../engine/engine.ts';
import type { Runtime } from '../engine/runtime.ts';
import { at, need, range } from '../graph/arrays.ts';
import { Random } from '../graph/random.ts';
import { imitationLoss } from '../learn/imitation-loss.ts';
import { holdThenDecay, warmUp } from '../learn/schedules.ts';
import { total } from '../learn/statistics.ts';
import type { ModelConfig } from '../model/config.ts';
import type { Span } from '../model/episode.ts';
import { unflatten } from '../model/flat-layout.ts';
import type { Example } from '../model/loss.ts';
import type { LanguageModel } from '../model/model-files.ts';
import { symbolTokenizer, type Tokenizer } from '../model/tokenizer.ts';
import { fullTuning } from '../model/tuning.ts';
import { randomModel, withMimeticAttention } from '../model/weights.ts';
import { type Passage, PROMPT_WEIGHT, type Pretraining, type SymbolBase } from '../tasks/base.ts';
import { withPictures } from './fit.ts';

export const PRETRAINING = {
  batch: 64,
  optimiser: { learningRate: 3e-3, beta1: 0.9, beta2: 0.98, weightDecay: 0.05, maxGradientNorm: 1 },
  warmUpSteps: 100,
  /** The share of the run before the rate starts to fall. */
  hold: 0.7,
} as const;

function baseConfig({
  pretraining: { symbols, tiesEmbeddings, shape },
  format,
  pictures,
}: SymbolBase): ModelConfig {
  return {
    model_type: 'llama',
    vocab_size: symbols.length,
    hidden_size: 64,
    intermediate_size: 160,
    num_hidden_layers: 3,
    num_attention_heads: 4,
    num_key_value_heads: 4,
    max_position_embeddings: 256,
    rms_norm_eps: 1e-5,
    rope_theta: 100,
    tie_word_embeddings: tiesEmbeddings ?? false,
    eos_token_id: symbols.indexOf(format.stop),
    ...shape,
    ...(pictures && { patch_size: pictures.side }),
    ...(pictures && pictures.channels > 1 && { num_channels: pictures.channels }),
  };
}

/** The prompt is learnt too, lightly, from its second token on. What the world says later is only read. */
function weighted(
  passages: readonly Passage[],
  tokenizer: Tokenizer,
  skipsPrompt: boolean,
): { episode: Span[]; weights: number[] } {
  const prompt = tokenizer.encode(at(passages, 0).text);
  const episode: Span[] = [
    { by: 'environment', tokens: prompt.slice(0, 1) },
    { by: skipsPrompt ? 'environment' : 'model', tokens: prompt.slice(1) },
  ];
  const weights: number[] = skipsPrompt ? [] : prompt.slice(1).map(() => PROMPT_WEIGHT);
  for (const { by, text, weight = 1 } of passages.slice(1)) {
    const tokens = tokenizer.encode(text);
    episode.push({ by, tokens });
    if (by === 'model') weights.push(...tokens.map(() => weight));
  }
  return { episode, weights };
}

function batchAt(
  pretraining: Pretraining,
  tokenizer: Tokenizer,
  { seed, steps }: PretrainOptions,
  step: number,
): Example[] {
  const { sample, skipsPrompts = false } = pretraining;
  const texts = range(PRETRAINING.batch).map((index) =>
    weighted(sample(new Random(seed, 'pretrain', step, index), step / steps), tokenizer, skipsPrompts),
  );
  const sum = total(texts.map(({ weights }) => total(weights)));
  return texts.map(({ episode, weights }) => ({
    episode,
    inputs: { weight: weights.map((weight) => weight / sum) },
  }));
}

export interface PretrainOptions {
  readonly seed: number;
  readonly steps: number;
  /** It is awaited, and what it throws ends the training. */
  onStep?(this: void, step: number, loss: number): unknown;
}

/** Uses the runtime up. */
export async function pretrain(
  runtime: Runtime,
  base: SymbolBase,
  { seed, steps, onStep }: PretrainOptions,
): Promise<LanguageModel> {
  const tokenizer = symbolTokenizer(base.pretraining.symbols);
  const drawn = randomModel(baseConfig(base), seed);
  const initial = base.pretraining.isMimetic ? withMimeticAttention(drawn) : drawn;
  const untrained = await withPictures(base, { ...initial, tokenizer });
  const tuning = fullTuning(untrained);
  const engine = new Engine(runtime, untrained, tuning);
  try {
    await engine.create('model', seed);
    for (let step = 1; step <= steps; step++) {
      const { optimiser, warmUpSteps, hold } = PRETRAINING;
      const learningRate =
        optimiser.learningRate * warmUp(step, warmUpSteps) * holdThenDecay(step, steps, hold, 0);
      const batch = batchAt(base.pretraining, untrained.tokenizer, { seed, steps }, step);
      const { terms } = await engine.update('model', batch, imitationLoss, { ...optimiser, learningRate });
      await onStep?.(step, need(terms, 'loss'));
    }
    await engine.commit();
    const { parameters } = need(await engine.save(), 'model');
    return { config: untrained.config, tensors: unflatten(tuning.specs, parameters), tokenizer };
  } finally {
    await engine.dispose();
  }
}
