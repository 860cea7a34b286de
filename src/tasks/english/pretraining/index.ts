import { at } from '../../../graph/arrays.ts';
import type { Pretraining } from '../../base.ts';
import { percent } from '../../percent.ts';
import { SKILLS } from '../skills.ts';
import { SYMBOLS, WORDS } from '../words.ts';
import { FACT_LESSONS } from './fact-lessons.ts';
import { STORY_LESSONS } from './story-lessons.ts';
import { VERDICT_WEIGHT } from './text.ts';

const LESSONS = [...STORY_LESSONS, ...FACT_LESSONS];

/** The share of the run that is early. */
const EARLY = 0.2;

export const englishPretraining: Pretraining = {
  symbols: SYMBOLS,
  steps: 9000,
  // A judge finds a word by what it is and not by where, which slow rotations leave room for.
  shape: {
    hidden_size: 80,
    num_attention_heads: 5,
    num_key_value_heads: 5,
    num_hidden_layers: 4,
    intermediate_size: 128,
    rope_theta: 10_000,
  },
  skipsPrompts: true,
  tiesEmbeddings: true,
  isMimetic: true,
  sample(random, progress = 1) {
    const shares = LESSONS.map(({ share, early = 0 }) => (progress < EARLY ? early : share));
    return at(LESSONS, random.weighted(shares)).draw(random);
  },
  taught: () => [
    `The texts are simple English, of ${WORDS.length} words. Prompts are only read, and a verdict's tokens count ${VERDICT_WEIGHT} times.`,
    `Keys start equal to queries, and outputs to values. The first ${percent(EARLY)} of the steps have a mix of their own, whose shares are in brackets.`,
    ...LESSONS.map(
      ({ share, early, taught }) => `${percent(share)}${early ? ` (${percent(early)})` : ''} ${taught}.`,
    ),
    'No held-out instruction, passage or note appears.',
  ],
  skills: SKILLS,
  notTaught:
    "To follow an instruction every time, to read past the last sentence, or to doubt an excuse: each of these faults is planted, at the rates above. It knows no English beyond its generator. One weakness was not planted: in a passage it learnt to find a person's animal and an animal's place, and it only guesses at the other three kinds of question, in its rubrics too.",
};
