import { Engine } from '../engine/engine.ts';
import type { Runtime } from '../engine/runtime.ts';
import { at, need, range } from '../graph/arrays.ts';
import { Random } from '../graph/random.ts';
import { mean } from '../learn/statistics.ts';
import { patchPixels, weightSpecs } from '../model/config.ts';
import { flatSize } from '../model/flat-layout.ts';
import type { LanguageModel } from '../model/model-files.ts';
import { loraTuning } from '../model/tuning.ts';
import { type Sampler, SOLVER } from '../recipes/recipe.ts';
import { complete } from '../recipes/shared/sampling.ts';
import type { Skill, SymbolBase, Trial } from '../tasks/base.ts';
import { randomPlay } from '../tasks/games/exploitability.ts';
import type { Game } from '../tasks/games/game.ts';
import type { VerifiedTask } from '../tasks/task.ts';
import { type Evaluator, evaluatorFor, observerOf } from './evaluation.ts';
import { withPictures } from './fit.ts';
import { gameMetrics } from './game-evaluation.ts';
import { COMMON_METRICS } from './metrics.ts';
import { PRETRAINING, type PretrainOptions } from './pretrain.ts';
import { RELEASE } from './release.ts';

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

async function accuracySection(task: VerifiedTask, evaluator: Evaluator): Promise<string> {
  const { metrics, accuracyByLevel = [] } = await evaluator.measure(null, true);
  const share = (name: string): string => percent(need(metrics, `eval/${name}`));
  return `## Accuracy

On the ${evaluator.problems.length} held-out problems: ${share('greedy')} greedy, ${share('sampled')} sampled, ${share('majority')} by a vote of eight, and ${share('pass@8')} pass@8.

| Level (${task.levelUnit}) | ${task.levels.join(' | ')} |
|---|${task.levels.map(() => '---|').join('')}
| Greedy | ${accuracyByLevel.map(percent).join(' | ')} |`;
}

async function strengthSection(game: Game, evaluator: Evaluator): Promise<string> {
  const { metrics } = await evaluator.measure(null, false);
  const rows = Object.entries(gameMetrics(game, randomPlay)).map(([name, ofRandom]) => {
    const { title, share } = need(COMMON_METRICS, name);
    const cells = [need(metrics, name), ofRandom].map((value) =>
      share ? percent(value) : (Math.round(1000 * value) / 1000 + 0).toFixed(3),
    );
    return `| ${title} | ${cells.join(' | ')} |`;
  });
  return `## Strength

Exact, over the whole game tree and both seats, with moves sampled at temperature 1. Amounts are in ${game.unit}.

| | This base | Random legal moves |
|---|---|---|
${rows.join('\n')}`;
}

const TRIALS = 400;

/** The share of a skill's trials that the base gets right. */
async function shareRight(
  sampler: Omit<Sampler, 'task'>,
  title: string,
  trials: readonly Trial[],
  temperature: number,
): Promise<number> {
  const requests = trials.map(({ prompt, maxTokens }) => ({ prompt, maxTokens, count: 1 }));
  const rollouts = await complete({ ...sampler, task: null }, null, requests, {
    role: SOLVER,
    purpose: title,
    temperature,
  });
  return mean(rollouts.flat().map(({ completion }, index) => Number(at(trials, index).isRight(completion))));
}

async function skillsSection(sampler: Omit<Sampler, 'task'>, skills: readonly Skill[]): Promise<string> {
  const rows: string[] = [];
  for (const { title, draw } of skills) {
    const trials = range(TRIALS).map((index) => draw(new Random('skill', title, index)));
    const shares = [await shareRight(sampler, title, trials, 0), await shareRight(sampler, title, trials, 1)];
    rows.push(`| ${title} | ${shares.map(percent).join(' | ')} |`);
  }
  return `

## Skills

Each is the share right in ${TRIALS} trials on held-out problems.

| | Greedy | Sampled |
|---|---|---|
${rows.join('\n')}`;
}

/** Measures a new base, and says in Markdown how it was made. Uses the runtime up. */
export async function modelCard(
  runtime: Runtime,
  base: SymbolBase,
  weights: LanguageModel,
  { seed, steps }: PretrainOptions,
): Promise<string> {
  const { task, format, pretraining } = base;
  const model = await withPictures(base, weights);
  const engine = new Engine(runtime, model, loraTuning(model, { rank: 1, alpha: 1 }));
  const observer = observerOf({ ...model, format }, engine);
  const evaluator = evaluatorFor(task, observer);
  const measured = await (task.kind === 'game'
    ? strengthSection(task.game, evaluator)
    : accuracySection(task, evaluator));
  const skills = pretraining.skills ? await skillsSection(observer, pretraining.skills) : '';
  await engine.dispose();

  const { config } = model;
  const { batch, optimiser, warmUpSteps, hold } = PRETRAINING;
  return `# Base model for the task \`${task.id}\`

${task.summary}

A Llama-style decoder of ${flatSize(weightSpecs(config)).toLocaleString('en')} parameters: ${config.num_hidden_layers} layers, width ${config.hidden_size}, ${config.num_attention_heads} heads, MLP width ${config.intermediate_size}, ${config.vocab_size} tokens. \`model.onnx\` (opset 23) maps \`input_ids\`, int64 [batch, sequence], ${config.patch_size ? `and \`pixel_values\` [batch, sequence, ${patchPixels(config)}], ` : ''}to \`logits\`. Licence: MIT.

## Training

Made from random weights, on generated ${base.pictures ? 'pictures and text' : 'text alone'}, by Sparring ${RELEASE}:

\`\`\`sh
sparring pretrain --task ${task.id} --seed ${seed} --steps ${steps} --out FOLDER
\`\`\`

- ${steps} steps of ${batch} sequences, by AdamW at a rate of ${optimiser.learningRate} (betas ${optimiser.beta1} and ${optimiser.beta2}, weight decay ${optimiser.weightDecay}). The rate warms up for ${warmUpSteps} steps, and falls to zero after ${Math.round(100 * hold)}% of the run.
${pretraining
  .taught()
  .map((text) => `- ${text}`)
  .join('\n')}

## Deliberately not taught

${pretraining.notTaught}

${measured}${skills}
`;
}
