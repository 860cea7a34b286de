import { at } from '../graph/arrays.ts';
import { floats } from '../graph/tensor.ts';
import { InputError } from '../model/errors.ts';
import type { AdapterName } from '../model/policy.ts';
import type { Tuning } from '../model/tuning.ts';
import type { Resident, Runtime } from './runtime.ts';

/** An adapter and its optimiser's state, each a flat vector. */
export interface AdapterState<Vector> {
  readonly parameters: Vector;
  readonly mean: Vector;
  readonly variance: Vector;
  readonly updates: number;
}

export type Adapter = AdapterState<Resident>;
export type SavedAdapters = Readonly<Record<string, AdapterState<Float32Array>>>;

/** Adapters are replaced and never changed, so remembering a commit costs nothing. */
export class AdapterStore {
  private current = new Map<string, Adapter>();
  private committed = new Map<string, Adapter>();
  /** Tensors computed from an adapter's parameters, which last as long as those do. */
  private readonly derived = new WeakMap<Resident, Readonly<Record<string, Resident>>>();
  /** The base runs as an adapter that changes nothing, so that it needs no graphs of its own. */
  private readonly base: Adapter;

  constructor(
    private readonly runtime: Runtime,
    tuning: Tuning,
  ) {
    this.base = this.untrained(tuning.fresh(0));
  }

  untrained(parameters: Float32Array): Adapter {
    const empty = this.upload(new Float32Array(parameters.length));
    return { parameters: this.upload(parameters), mean: empty, variance: empty, updates: 0 };
  }

  get(name: AdapterName): Adapter {
    const adapter = name === null ? this.base : this.current.get(name);
    // A checkpoint that lacks one is the only way for a user to get here.
    if (!adapter) throw new InputError(`There is no adapter named "${name}"`);
    return adapter;
  }

  set(name: string, adapter: Adapter): void {
    this.current.set(name, adapter);
  }

  /** Keeps the optimiser's state, if the adapter exists. */
  setParameters(name: string, parameters: Float32Array): void {
    const existing = this.current.get(name);
    this.set(
      name,
      existing ? { ...existing, parameters: this.upload(parameters) } : this.untrained(parameters),
    );
  }

  remove(name: string): void {
    this.current.delete(name);
  }

  async derive(
    { parameters }: Adapter,
    compute: () => Promise<Record<string, Resident>>,
  ): Promise<Readonly<Record<string, Resident>>> {
    const tensors = this.derived.get(parameters) ?? (await compute());
    this.derived.set(parameters, tensors);
    return tensors;
  }

  commit(): void {
    this.committed = new Map(this.current);
  }

  rollBack(): void {
    this.current = new Map(this.committed);
  }

  /** The adapters as of the last commit. */
  async save(): Promise<SavedAdapters> {
    const adapters = [...this.committed];
    if (adapters.length === 0) return {};
    const vectors = await this.runtime.download(
      adapters.flatMap(([, each]) => [each.parameters, each.mean, each.variance]),
    );
    return Object.fromEntries(
      adapters.map(([name, { updates }], index) => {
        const vector = (offset: number): Float32Array => at(vectors, 3 * index + offset);
        return [name, { parameters: vector(0), mean: vector(1), variance: vector(2), updates }];
      }),
    );
  }

  load(saved: SavedAdapters): void {
    this.current.clear();
    for (const [name, { parameters, mean, variance, updates }] of Object.entries(saved)) {
      this.set(name, {
        parameters: this.upload(parameters),
        mean: this.upload(mean),
        variance: this.upload(variance),
        updates,
      });
    }
    this.commit();
  }

  /** Frees whatever no adapter holds. */
  collect(): void {
    const adapters = [this.base, ...this.current.values(), ...this.committed.values()];
    const live = adapters.flatMap(({ parameters, mean, variance }) => [
      parameters,
      mean,
      variance,
      ...Object.values(this.derived.get(parameters) ?? {}),
    ]);
    this.runtime.keepOnly(new Set(live));
  }

  private upload(vector: Float32Array): Resident {
    return this.runtime.upload(floats(vector));
  }
}
