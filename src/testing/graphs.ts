/** Running small graphs on the real wasm backend. */
import * as ort from 'onnxruntime-web';
import type { Feeds, Runtime } from '../engine/runtime.ts';
import { wasmRuntime } from '../engine/wasm-runtime.ts';
import { at, need } from '../graph/arrays.ts';
import type { Outputs } from '../graph/graph.ts';

export function testRuntime(): Runtime {
  return wasmRuntime(() => Promise.resolve(ort), 1);
}

export type Evaluate<Name extends string> = (feeds?: Feeds) => Promise<Record<Name, number[]>>;

/** Compiles once, for a job that runs the graph many times. */
export async function withCompiled<O extends Outputs, T>(
  outputs: O,
  job: (run: Evaluate<keyof O & string>) => Promise<T>,
): Promise<T> {
  const runtime = testRuntime();
  const names = Object.keys(outputs);
  try {
    const program = await runtime.program('test', () => outputs);
    return await job(async (feeds = {}) => {
      const results = await program.run(feeds, names);
      const data = await runtime.download(names.map((name) => need(results, name)));
      const entries = names.map((name, index) => [name, [...at(data, index)]]);
      return Object.fromEntries(entries) as Record<keyof O & string, number[]>;
    });
  } finally {
    await runtime.dispose();
  }
}

export function evaluate<O extends Outputs>(
  outputs: O,
  feeds: Feeds = {},
): Promise<Record<keyof O & string, number[]>> {
  return withCompiled(outputs, (run) => run(feeds));
}
