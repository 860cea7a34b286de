/** Counts what this worker asks of WebGPU and of wasm memory, by wrapping the browser's own methods. */

const NOTHING = { dispatches: 0, submits: 0, readbacks: 0, bytesUp: 0, bytesDown: 0, pipelines: 0 };
export type GpuCounts = typeof NOTHING;

const counts = { ...NOTHING };
const memories = new Set<WebAssembly.Memory>();

/** Has `listen` called before each call of a method. */
function watch<Target extends object>(
  prototype: Target,
  method: keyof Target,
  listen: (target: Target, args: unknown[]) => void,
): void {
  const original = prototype[method] as (this: Target, ...args: unknown[]) => unknown;
  Object.defineProperty(prototype, method, {
    value(this: Target, ...args: unknown[]): unknown {
      listen(this, args);
      return original.apply(this, args);
    },
  });
}

if ('GPUDevice' in globalThis) {
  for (const method of ['dispatchWorkgroups', 'dispatchWorkgroupsIndirect'] as const) {
    watch(GPUComputePassEncoder.prototype, method, () => counts.dispatches++);
  }
  for (const method of ['createComputePipeline', 'createComputePipelineAsync'] as const) {
    watch(GPUDevice.prototype, method, () => counts.pipelines++);
  }
  watch(GPUQueue.prototype, 'submit', () => counts.submits++);
  watch(GPUQueue.prototype, 'writeBuffer', (_queue, [, , data, , size]) => {
    counts.bytesUp += Number(size ?? (data as ArrayBuffer).byteLength);
  });
  watch(GPUBuffer.prototype, 'mapAsync', (buffer) => {
    counts.readbacks++;
    counts.bytesDown += buffer.size;
  });
}

// onnxruntime makes its memory in JavaScript; our kernels' is made by their module, and grown from JavaScript.
WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
  construct(target, [descriptor]: [WebAssembly.MemoryDescriptor]) {
    const memory = new target(descriptor);
    memories.add(memory);
    return memory;
  },
});
watch(WebAssembly.Memory.prototype, 'grow', (memory) => memories.add(memory));

/** wasm memory never shrinks, so this is also its peak. */
export function wasmBytes(): number {
  return [...memories].reduce((total, memory) => total + memory.buffer.byteLength, 0);
}

export function noCounts(): GpuCounts {
  return { ...NOTHING };
}

/** Adds to `totals` what `work` asks of the GPU. */
export async function counting<T>(totals: GpuCounts, work: () => T | Promise<T>): Promise<T> {
  const before = { ...counts };
  const result = await work();
  for (const name of Object.keys(counts) as (keyof GpuCounts)[]) totals[name] += counts[name] - before[name];
  return result;
}
