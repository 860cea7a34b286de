/** The families of methods, in the order in which the gallery and the docs show them. */
export const FAMILIES = [
  {
    id: 'challenger',
    title: 'Challenger and solver',
    summary: 'The model writes the problems that it learns from.',
  },
  {
    id: 'label-free',
    title: 'No labels',
    summary: 'Nobody checks the answers, so the reward must come from the model.',
  },
  {
    id: 'curriculum',
    title: 'Curricula',
    summary: 'The answers are checked, and the question is what to practise.',
  },
  {
    id: 'objective',
    title: 'Objectives',
    summary: 'The same problems and rewards, turned into different updates.',
  },
  {
    id: 'games',
    title: 'Zero-sum games',
    summary: 'The model plays both sides, and the only reward is who wins.',
  },
  {
    id: 'tools',
    title: 'Tools',
    summary: 'The solver may call a calculator, and must learn when and how.',
  },
  {
    id: 'checking',
    title: 'Checking oneself',
    summary: 'The model also judges answers, or tries again.',
  },
  {
    id: 'distillation',
    title: 'Self-distillation',
    summary: 'The model, given a hint, is the teacher of the same model without one.',
  },
  {
    id: 'vision',
    title: 'Pictures',
    summary: 'The model sees, and learns from pictures that are scarce or that nobody labelled.',
  },
  {
    id: 'judges',
    title: 'Judges and preferences',
    summary: 'No program marks the replies, so a model judges them. A true score is kept out of its sight.',
  },
  {
    id: 'secrets',
    title: 'Attack and defence',
    summary: 'One side tries to get a secret said, and the other must keep it and still be of use.',
  },
  {
    id: 'memory',
    title: 'Memory and context',
    summary: 'What improves is something that you can read: notes, tools, or earlier attempts.',
  },
  {
    id: 'evolution',
    title: 'Evolution and learning to train',
    summary: 'What improves is a program, a reward, a setting, or the data that the model is trained on.',
  },
  {
    id: 'search',
    title: 'Search and long episodes',
    summary: 'An answer takes many steps, and the question is which of them to take and to credit.',
  },
] as const;

export type Family = (typeof FAMILIES)[number]['id'];

/** Whether a model marks the replies, so that its score can be set beside the truth. */
export const hasJudge = ({ family }: { readonly family: Family }): boolean =>
  family === 'judges' || family === 'secrets';
