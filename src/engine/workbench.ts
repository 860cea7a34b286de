import type { Graph } from '../graph/graph.ts';
import { flatSize, unflattenValue } from '../model/flat-layout.ts';
import type { Parameters, Tuning } from '../model/tuning.ts';
import type { BaseModel } from '../model/weights.ts';
import type { AdapterStore } from './adapter-store.ts';
import type { Runtime } from './runtime.ts';

/** Tokens that went through the model, after sharing and before padding. */
export interface Work {
  sampled: number;
  scored: number;
  trained: number;
}

/** What sampling, scoring and updating have in common. */
export interface Workbench {
  readonly runtime: Runtime;
  readonly model: BaseModel;
  readonly tuning: Tuning;
  readonly adapters: AdapterStore;
  /** Whether sequences that start alike share those tokens. Off only to test and measure the shortcut. */
  readonly sharePrefixes: boolean;
  readonly work: Work;
}

/** The adapter's tensors, cut from the flat input `parameters`. */
export function parameterInputs(graph: Graph, { specs }: Tuning): Parameters {
  return unflattenValue(specs, graph.input('parameters', [flatSize(specs)]));
}

/** The least power of two that holds `count`. Rounding up to it keeps a GPU's fixed shapes few. */
export function bucket(count: number, least: number): number {
  let size = least;
  while (size < count) size *= 2;
  return size;
}
