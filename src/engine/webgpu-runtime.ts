import type { InferenceSession } from 'onnxruntime-web';
import { dependencies, Graph, type Outputs } from '../graph/graph.ts';
import { writeOnnx } from '../graph/onnx-write.ts';
import { neg } from '../graph/ops.ts';
import { messageOf } from '../model/errors.ts';
import { GpuMemory } from './gpu-memory.ts';
import { DeviceLostError, type DeviceTensor, type Ort, type Resident, type Runtime } from './runtime.ts';
import { WebGpuProgram } from './webgpu-program.ts';

const MOST_PROGRAMS = 32;

function compile(ort: Ort, outputs: Outputs): Promise<InferenceSession> {
  return ort.InferenceSession.create(writeOnnx(outputs, 'inputs'), {
    // The plain string 'webgpu' crashes under graph capture.
    executionProviders: [{ name: 'webgpu' }],
    enableGraphCapture: true,
    preferredOutputLocation: 'gpu-buffer',
    logSeverityLevel: 3,
    // A node on the CPU would cost a readback on every run, so it is an error and not a slow path.
    extra: { session: { disable_cpu_ep_fallback: '1' } },
  });
}

/** onnxruntime destroys its device with its last graph. This one is never released, so the device stays. */
let anchor: Promise<InferenceSession> | undefined;

function onDevice(tensor: Resident): DeviceTensor {
  if (!('buffer' in tensor)) throw new Error('Only tensors on the GPU can be read back');
  return tensor;
}

/** `ort` must be the `onnxruntime-web/webgpu` build. Graphs must have fixed shapes. */
export async function webGpuRuntime(ort: Ort): Promise<Runtime> {
  anchor ??= compile(ort, { y: neg(new Graph().input('x', [4])) });
  await anchor;
  const device = await ort.env.webgpu.device;
  const memory = new GpuMemory(device);
  /** In order of last use. */
  const programs = new Map<string, WebGpuProgram>();

  // After a loss, runs can resolve as if healthy, or freeze the worker. So the first failure is final.
  let failure: string | undefined;
  void device.lost.then(({ message }) => (failure ??= `the GPU device was lost (${message})`));
  const onError = (event: GPUUncapturedErrorEvent): void => void (failure ??= event.error.message);
  device.addEventListener('uncapturederror', onError);

  async function guard<T>(work: () => Promise<T>): Promise<T> {
    try {
      const result = failure === undefined ? { value: await work() } : undefined;
      if (result && failure === undefined) return result.value;
    } catch (error) {
      failure ??= messageOf(error);
    }
    throw new DeviceLostError(`WebGPU failed: ${failure}`);
  }

  async function add(outputs: Outputs): Promise<WebGpuProgram> {
    for (const [key, oldest] of programs) {
      if (programs.size < MOST_PROGRAMS) break;
      programs.delete(key);
      await oldest.release();
    }
    return new WebGpuProgram(ort, await compile(ort, outputs), dependencies(outputs), memory, guard);
  }

  return {
    backend: 'webgpu',
    threads: 1,
    async program(key, build) {
      const program = programs.get(key) ?? (await guard(() => add(build())));
      programs.delete(key);
      programs.set(key, program);
      return program;
    },
    upload(tensor) {
      const resident = memory.resident(tensor.shape);
      memory.write(resident.buffer, tensor);
      return resident;
    },
    download: (tensors) => guard(() => memory.read(tensors.map(onDevice))),
    keepOnly: (live) => memory.keepOnly(live),
    async dispose() {
      device.removeEventListener('uncapturederror', onError);
      if (failure === undefined) for (const program of programs.values()) await program.release();
      programs.clear();
      memory.dispose();
    },
  };
}
