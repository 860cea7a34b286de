/** For the shares that a model card quotes. */
export const percent = (share: number): string => `${Math.round(100 * share)}%`;
