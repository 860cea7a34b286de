import type { InferenceSession, Tensor } from 'onnxruntime-web';
import { need } from '../graph/arrays.ts';
import { staticSize, type Value } from '../graph/graph.ts';
import { byteSize, type GpuMemory } from './gpu-memory.ts';
import { CARRY, type DeviceTensor, type Feeds, type Ort, type Program, type Resident } from './runtime.ts';

/**
 * A graph whose GPU commands are recorded once and replayed. Replay binds the buffers of the first run and
 * silently ignores any others, so each input has one buffer for life and feeds are copied into it.
 */
export class WebGpuProgram implements Program {
  private readonly buffers = new Map<string, DeviceTensor>();
  private readonly bound: Record<string, Tensor> = {};
  private readonly carried: [name: string, input: DeviceTensor][];
  readonly inputs: readonly string[];
  readonly outputs: readonly string[];

  constructor(
    ort: Ort,
    private readonly compiled: InferenceSession,
    values: readonly Value[],
    private readonly memory: GpuMemory,
    private readonly guard: <T>(work: () => Promise<T>) => Promise<T>,
  ) {
    for (const value of values) {
      const { name, source, type } = value;
      if (source.kind !== 'input' && source.kind !== 'weight') continue;
      const shape = value.shape.map(staticSize);
      const buffer = source.kind === 'weight' ? memory.weight(source.tensor) : memory.allocate(shape);
      if (source.kind === 'input') this.buffers.set(name, { buffer, shape });
      this.bound[name] = ort.Tensor.fromGpuBuffer(buffer, { dataType: type, dims: shape });
    }
    this.inputs = compiled.inputNames;
    this.outputs = compiled.outputNames;
    this.carried = [...this.buffers].filter(([name]) => compiled.outputNames.includes(CARRY + name));
  }

  run(feeds: Feeds, fetch: readonly string[]): Promise<Record<string, Resident>> {
    return this.guard(async () => {
      const arriving: [GPUBuffer, DeviceTensor][] = [];
      for (const [name, input] of this.buffers) {
        const feed = feeds[name];
        if (feed && 'buffer' in feed) arriving.push([feed.buffer, input]);
        else if (feed) this.memory.write(input.buffer, feed);
      }
      this.copy(arriving);

      const results = await this.compiled.run(this.bound);
      const fetched = fetch.map((name) => [name, this.memory.resident(need(results, name).dims)] as const);
      const leaving = [...fetched, ...this.carried.map(([name, input]) => [CARRY + name, input] as const)];
      this.copy(leaving.map(([name, target]) => [need(results, name).gpuBuffer, target]));
      for (const result of Object.values(results)) result.dispose();
      return Object.fromEntries(fetched);
    });
  }

  clear(): void {
    const { device } = this.memory;
    const encoder = device.createCommandEncoder();
    for (const [, { buffer }] of this.carried) encoder.clearBuffer(buffer);
    device.queue.submit([encoder.finish()]);
  }

  async release(): Promise<void> {
    for (const { buffer } of this.buffers.values()) buffer.destroy();
    await this.compiled.release();
  }

  private copy(moves: readonly (readonly [from: GPUBuffer, to: DeviceTensor])[]): void {
    if (moves.length === 0) return;
    const { device } = this.memory;
    const encoder = device.createCommandEncoder();
    for (const [from, to] of moves) encoder.copyBufferToBuffer(from, 0, to.buffer, 0, byteSize(to.shape));
    device.queue.submit([encoder.finish()]);
  }
}
