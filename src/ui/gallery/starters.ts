/** Where a newcomer should begin. */

/** In the order in which to read them, each with the question that it raises. */
export const STARTERS: readonly { readonly id: string; readonly hook: string }[] = [
  { id: 'grpo', hook: 'Is right or wrong enough to learn from?' },
  { id: 'weak-spots', hook: 'What is worth practising?' },
  { id: 'ttrl', hook: 'What if nobody knows the answers?' },
  { id: 'r-zero', hook: 'Can it write its own problems too?' },
  { id: 'spiral', hook: 'Can it be its own opponent?' },
  { id: 'retool', hook: 'Can it learn to use a tool?' },
  { id: 'alita-g', hook: 'Can it improve with no training at all?' },
  { id: 'visplay', hook: 'Can it teach itself to read handwriting?' },
];

/** Near neighbours, whose one difference is easy to see. */
export const TELLING_PAIRS: readonly (readonly [string, string])[] = [
  ['grpo', 'ttrl'],
  ['self-play', 'r-zero'],
];
