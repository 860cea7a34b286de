import type { Graph, Value } from '../graph/graph.ts';
import type { Episode } from '../model/episode.ts';
import type { Example, Loss, Predictions } from '../model/loss.ts';
import type { Completion, SampleOptions, SampleRequest } from '../model/policy.ts';
import type { Adapter } from './adapter-store.ts';
import type { Feeds, Resident } from './runtime.ts';
import type { PlacedEpisode, TokenShape } from './token-batch.ts';

export interface Gradient {
  /** In the adapter's flat layout. */
  readonly vector: Resident;
  /** Each [1]. */
  readonly terms: Readonly<Record<string, Resident>>;
}

/** The start of a graph that scores episodes, and its inputs for each part of the batch. */
export interface Scoring {
  /** Names the graph. */
  readonly key: string;
  readonly shape: TokenShape;
  predict(graph: Graph): Predictions & { readonly hidden: Value };
  /** A part's feeds are only valid until those of the next are asked for. */
  readonly parts: readonly { readonly episodes: readonly PlacedEpisode[]; feeds(this: void): Feeds }[];
}

/** What runs the decoder itself: onnxruntime graphs, or our own kernels. */
export interface Executor {
  sample(adapter: Adapter, requests: readonly SampleRequest[], options: SampleOptions): Promise<Completion[]>;
  scoring(adapter: Adapter, episodes: readonly Episode[]): Scoring;
  /** Undefined if the model wrote no token in the batch. */
  gradient(adapter: Adapter, batch: readonly Example[], loss: Loss): Promise<Gradient | undefined>;
}
