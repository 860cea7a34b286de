import { need } from '../../graph/arrays.ts';
import { EMBEDDING, FINAL_NORM, headName, keyWidth } from '../../model/config.ts';
import { recall } from './activations.ts';
import type { ForwardPass } from './forward-pass.ts';
import type { GradientSink, Matrix } from './kernel-tuning.ts';
import { type Address, NONE } from './kernels.ts';
import { BLOCK, Rows } from './pages.ts';

/**
 * Carries `dLogits` [nodes, padded vocabulary] back through a pass that kept its activations. In each layer, blocks
 * go last to first, so all of a node's descendants have added to its key and value before its own turn comes.
 */
export function backward(pass: ForwardPass, dLogits: Float32Array, sink: GradientSink): void {
  const { model, weights: all } = pass;
  const { machine, activations, config } = model;
  const { kernels, heap } = machine;
  const { hidden_size: width, intermediate_size: inner, rms_norm_eps: epsilon } = config;

  const wholeTree = (size: number): Rows => new Rows(heap, size, pass.size);
  const [seed, dStream] = [wholeTree(pass.logits.width), wholeTree(width)];
  const [dKey, dValue] = [wholeTree(keyWidth(config)), wholeTree(keyWidth(config))];
  const scratch = (size: number): Address => heap.allocate(BLOCK * size);
  const [dNormed, dMixed, dQuery] = [scratch(width), scratch(width), scratch(width)];
  const [dGated, dGate, dUp] = [scratch(inner), scratch(inner), scratch(inner)];
  const dEmbedding = sink.of(EMBEDDING);
  const { input, attentionInput, mixed, middle, mlpInput, gate, up, opened, gated } = activations;

  const clear = (rows: Rows): unknown => heap.floats(rows.at(0), rows.width * pass.size).fill(0);
  /** The block that is being worked on. */
  let [node, count] = [0, 0];
  function eachBlock(work: () => void): void {
    for (node = Math.floor((pass.size - 1) / BLOCK) * BLOCK; node >= 0; node -= BLOCK) {
      count = Math.min(BLOCK, pass.size - node);
      work();
    }
  }
  /** With `dX` as `NONE`, only the weight's own gradient is taken. */
  function linear(dX: Address, x: Rows, matrix: Matrix, dOut: Address, plus = NONE): void {
    sink.linear(matrix, x.at(0), dOut, count);
    if (dX !== NONE)
      kernels.multiply(dX, dOut, matrix.data, plus, count, matrix.inputs, matrix.outputs, false);
  }
  function norm(x: Address, { name, data }: Matrix): void {
    kernels.normaliseBackward(dStream.at(node), sink.of(name), dNormed, x, data, count, width, epsilon);
  }

  heap.numbers.set(dLogits, seed.at(0) / 4);
  clear(dStream);
  eachBlock(() => {
    pass.finalNorm(input.at(0), node, count);
    linear(dNormed, input, need(all, headName(config)), seed.at(node));
    norm(pass.stream.at(node), need(all, FINAL_NORM));
  });
  for (const [layer, weights] of [...pass.layers.entries()].reverse()) {
    // Under LoRA, nothing below the first layer's projections learns.
    const dInput = layer === 0 && dEmbedding === NONE ? NONE : dNormed;
    clear(dKey);
    clear(dValue);
    eachBlock(() => {
      recall(machine, activations, pass.kept, layer, node, count);
      pass.norm(attentionInput.at(0), input.at(0), weights.attentionGain, count);
      pass.norm(mlpInput.at(0), middle.at(0), weights.mlpGain, count);
      pass.gate(count);

      linear(dGated, gated, weights.down, dStream.at(node));
      kernels.gateBackward(dGate, dUp, dGated, opened.at(0), gate.at(0), up.at(0), count * inner);
      linear(dNormed, mlpInput, weights.gate, dGate);
      linear(dNormed, mlpInput, weights.up, dUp, dNormed);
      norm(middle.at(0), weights.mlpGain);

      linear(dMixed, mixed, weights.output, dStream.at(node));
      kernels.attendBackward(
        dQuery,
        dKey.at(0),
        dValue.at(0),
        dMixed,
        ...pass.attentionOperands(layer, node, count),
      );
      pass.rotate(dQuery, dKey.at(node), node, count, -1);
      linear(dInput, attentionInput, weights.query, dQuery);
      linear(dInput, attentionInput, weights.key, dKey.at(node), dInput);
      linear(dInput, attentionInput, weights.value, dValue.at(node), dInput);
      if (dInput !== NONE) norm(input.at(0), weights.attentionGain);
    });
  }
  if (dEmbedding !== NONE)
    eachBlock(() => kernels.addRows(dEmbedding, dStream.at(node), pass.tokens.at(node), count, width));
}
