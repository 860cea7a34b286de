/** A run of tokens by one author. Only the model's are ever scored or trained on. */
export interface Span {
  readonly by: 'model' | 'environment';
  readonly tokens: readonly number[];
}

/** The unit of experience. The environment always speaks first. */
export type Episode = readonly Span[];

/** The simplest episode: one question, one answer. */
export function exchange(prompt: readonly number[], reply: readonly number[]): Episode {
  return [
    { by: 'environment', tokens: prompt },
    { by: 'model', tokens: reply },
  ];
}

export function modelTokenCount(episode: Episode): number {
  return episode.reduce((count, span) => count + (span.by === 'model' ? span.tokens.length : 0), 0);
}
