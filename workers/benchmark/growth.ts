/** Steps of several sizes, timed in turns, so that a slow spell of the machine falls on all alike. */
import { Engine } from '../../src/engine/engine.ts';
import type { Runtime } from '../../src/engine/runtime.ts';
import type { Work } from '../../src/engine/workbench.ts';
import { at, range } from '../../src/graph/arrays.ts';
import type { LanguageModel } from '../../src/model/model-files.ts';
import { loraTuning } from '../../src/model/tuning.ts';
import { ADAPTER, LORA, problemsAt, type Stage, solverStep } from './workload.ts';

export interface Size {
  readonly problems: number;
  /** Multiplies the number of layers. */
  readonly depth: number;
  /** In each turn. A small size takes more, so that all turns last about as long. */
  readonly steps: number;
}

/** Each is for one step, on average. */
export interface Turn extends Pick<Work, 'sampled' | 'trained'> {
  readonly milliseconds: number;
}

interface Contender extends Omit<Size, 'depth'> {
  readonly runtime: Runtime;
  readonly model: LanguageModel;
}

/** Enough for the browser to optimise the code, and for memory to reach its size. */
const WARM_UP_TURNS = 2;

/** Every step starts from the base, so that every size meets the same model. Uses the runtimes up. */
export async function takeTurns(
  contenders: readonly Contender[],
  attempts: number,
  turns: number,
): Promise<Turn[][]> {
  const engines = contenders.map(({ runtime, model }) => new Engine(runtime, model, loraTuning(model, LORA)));
  const measured: Turn[][] = contenders.map(() => []);
  for (const turn of range(WARM_UP_TURNS + turns)) {
    for (const [index, { model, problems, steps }] of contenders.entries()) {
      const engine = at(engines, index);
      const before = engine.work;
      let milliseconds = 0;
      const measure = async <T>(_stage: Stage, work: () => T | Promise<T>): Promise<T> => {
        const started = performance.now();
        const result = await work();
        milliseconds += performance.now() - started;
        return result;
      };
      for (const step of range(steps).map((each) => turn * steps + each)) {
        await engine.create(ADAPTER, 1);
        const stepper = { engine, tokenizer: model.tokenizer, inFull: false, measure };
        await solverStep(stepper, step, problemsAt(step, problems), attempts);
      }
      at(measured, index).push({
        milliseconds: milliseconds / steps,
        sampled: (engine.work.sampled - before.sampled) / steps,
        trained: (engine.work.trained - before.trained) / steps,
      });
    }
  }
  for (const engine of engines) await engine.dispose();
  return measured.map((each) => each.slice(WARM_UP_TURNS));
}
