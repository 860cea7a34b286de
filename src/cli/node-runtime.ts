import type { Runtime } from '../engine/runtime.ts';
import { wasmRuntime } from '../engine/wasm-runtime.ts';

/** Imported late, so that a bad flag is refused before the runtime loads. Only the bare entry point works in Node. */
export async function nodeRuntime(threads = 1): Promise<Runtime> {
  return wasmRuntime(await import('onnxruntime-web'), threads);
}
