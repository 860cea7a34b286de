import { at } from '../../graph/arrays.ts';
import { Graph } from '../../graph/graph.ts';
import { floats } from '../../graph/tensor.ts';
import { projections } from '../../model/config.ts';
import { loraLinear, loraName, loraPair, loraSpecs, mergeLora } from '../../model/lora.ts';
import { evaluate } from '../../testing/graphs.ts';
import type { Rows } from '../../testing/losses.ts';
import { tinyConfig } from '../../testing/models.ts';
import type { Checkers } from './checker.ts';

interface LayerCase extends Record<'W' | 'A' | 'B', Rows> {
  readonly layout: string;
  readonly alpha: number;
  readonly rslora: boolean;
  readonly x: readonly number[];
}

interface LayoutCase extends Record<'hidden' | 'intermediate' | 'heads' | 'kv_heads' | 'r', number> {
  readonly model: string;
  readonly target_modules: readonly string[] | null;
}

const PEFT_DEFAULT_TARGETS = ['q_proj', 'v_proj'];
const moduleOf = ({ name }: { name: string }): string => at(name.split('.'), -2);

export const LORA: Checkers = {
  lora_forward_merge: {
    lacks({ layout, rslora }: LayerCase) {
      if (layout !== 'linear') return "GPT-2's transposed weights";
      return rslora ? 'rank-stabilised scaling' : undefined;
    },
    async compute({ W, A, B, alpha, x }: LayerCase) {
      const graph = new Graph();
      const matrix = (rows: Rows) => graph.constant(floats(rows.flat(), [rows.length, at(rows, 0).length]));
      const factors = { [loraName('w', 'A')]: matrix(A), [loraName('w', 'B')]: matrix(B) };
      const pair = loraPair(factors, 'w', { rank: A.length, alpha });
      const { y, merged } = await evaluate({
        y: loraLinear(matrix([x]), matrix(W), pair),
        merged: mergeLora(matrix(W), pair),
      });
      return { y, merged_W: W.map((row) => merged.splice(0, row.length)) };
    },
  },
  lora_adapter_layout: {
    lacks: ({ model }: LayoutCase) => (model === 'llama' ? undefined : `the ${model} architecture`),
    compute(input: LayoutCase) {
      const config = tinyConfig({
        num_hidden_layers: 1,
        hidden_size: input.hidden,
        intermediate_size: input.intermediate,
        num_attention_heads: input.heads,
        num_key_value_heads: input.kv_heads,
      });
      const wanted = input.target_modules ?? PEFT_DEFAULT_TARGETS;
      const targets = projections(config).filter((target) => wanted.includes(moduleOf(target)));
      return {
        tensors: Object.fromEntries(loraSpecs(targets, input.r).map(({ name, shape }) => [name, shape])),
        fan_in_fan_out: false,
        target_modules: targets.map(moduleOf).sort(),
      };
    },
  },
};
