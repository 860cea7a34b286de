/** DPO against TRL's trainer, and a judge that is a real model from the hub. */
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { MODEL_EXPORTS } from '../src/formats/export.ts';
import { at, need } from '../src/graph/arrays.ts';
import { exchange } from '../src/model/episode.ts';
import { unflatten } from '../src/model/flat-layout.ts';
import { readSafetensors } from '../src/model/safetensors.ts';
import { PACKAGE_ROOT } from '../src/node/files.ts';
import { loadModel } from '../src/node/models.ts';
import { claimFolder } from '../src/node/output/folder.ts';
import type { StepRecord } from '../src/run/record.ts';
import { Terminal } from '../src/testing/cli.ts';
import { worstError } from '../src/testing/numbers.ts';
import { Ours } from './ours.ts';
import { Reference } from './peers.ts';

const BETA = 2;
const PAIRS = [
  {
    prompt: ' Write about Mia, with a dragon.',
    chosen: ' Mia met a dragon in the cave. She felt proud.\n',
    rejected: ' Mia went to the park with a little dog. The dog gave her a ball. She smiled.\n',
  },
  {
    prompt: ' Write in the barn, ending sadly, avoiding "sad".',
    chosen: ' Tom ran to the barn. He lost his old hat. Then he cried.\n',
    rejected: ' Tom ran to the barn. He felt sad.\n',
  },
  {
    prompt: ' Write about Ben, with a kite.',
    chosen: ' Ben Ben.\n',
    rejected: ' Ben came to the field. He made a kite. He sang.\n',
  },
];

it("DPO has the loss and the gradient of TRL's trainer", async () => {
  const [scratch, python, model] = [
    mkdtempSync(join(tmpdir(), 'sparring-interop-')),
    new Reference(),
    loadModel('english-1'),
  ];
  const ours = new Ours('english-1', model);
  onTestFinished(async () => {
    await Promise.all([python.end(), ours.dispose()]);
    rmSync(scratch, { recursive: true, force: true });
  });
  const [adapter, out] = [join(scratch, 'peft'), join(scratch, 'tensors')];
  claimFolder(adapter).write(MODEL_EXPORTS.peft(ours.saved, model));
  const theirLoss = await python.call('dpo', {
    folder: join(adapter, 'base'),
    adapter,
    pairs: PAIRS,
    beta: BETA,
    out,
  });
  const theirs = readSafetensors(out, readFileSync(out));

  const encode = (text: string) => model.tokenizer.encode(text);
  const episodes = PAIRS.flatMap(({ prompt, chosen, rejected }) =>
    [chosen, rejected].map((reply) => exchange(encode(prompt), encode(reply))),
  );
  const { loss, gradient } = await ours.dpo(episodes, BETA);
  const mine = unflatten(ours.tuning.specs, gradient);
  const worst = Math.max(
    ...Object.entries(mine).map(([key, { data }]) => worstError(data, need(theirs, key).data, 0)),
  );
  console.info({ loss, theirLoss, worst });
  // With a blank adapter every margin is 0, and any loss of this shape would give ln 2.
  expect(Math.abs(loss - Math.LN2)).toBeGreaterThan(0.01);
  expect(loss).toBeCloseTo(Number(theirLoss), 4);
  expect(worst).toBeLessThan(1e-4);
});

it.each(['rubric-rl', 'self-rewarding'])(
  "%s takes a step on SmolLM2, with a user's prompts and rubric",
  async (recipe) => {
    const terminal = new Terminal();
    onTestFinished(() => terminal.remove());
    const settings = {
      data: join(PACKAGE_ROOT, 'public', 'samples', 'writing-prompts.csv'),
      task: 'own-problems',
      rubric: 'It mentions an animal',
      problems: 2,
      'data.replyTokens': 16,
    };
    const flags = Object.entries(settings).flatMap(([key, value]) => ['--set', `${key}=${value}`]);
    const { metrics } = at(
      await terminal.json<StepRecord>(['run', '--recipe', recipe, '--steps', '1', ...flags]),
      -1,
    );
    expect(metrics['judge/score']).toBeGreaterThan(0);
    expect(metrics['solver/grad_norm']).toBeGreaterThan(0);
    expect(metrics).not.toHaveProperty('judge/truth');
  },
);
