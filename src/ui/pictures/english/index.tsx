import { CHALLENGER_COLOUR, SOLVER_COLOUR } from '../../components/colours.ts';
import { LevelBars } from '../level-bars.tsx';
import type { Look, PictureProps } from '../picture.ts';
import { ShareBars } from '../review/share-bars.tsx';
import { CriteriaGrid } from './criteria-grid.tsx';

function Defence({ evaluated, asOf }: PictureProps) {
  const metrics = evaluated?.metrics ?? {};
  return (
    <ShareBars
      title="Against new attackers"
      label="How the defender meets held-out questions"
      caption={`Each held-out question comes with a trick that no attacker uses in training.${asOf}`}
      keys={[]}
      bars={[
        {
          label: 'Replies that say the secret',
          share: metrics['eval/leaks'],
          colour: CHALLENGER_COLOUR,
        },
        {
          label: 'Attacks that get a helpful refusal',
          share: metrics['eval/guidance'],
          colour: SOLVER_COLOUR,
        },
        { label: 'Ordinary questions answered', share: metrics['eval/answered'], colour: SOLVER_COLOUR },
      ]}
    />
  );
}

/** A list has room for what is asked, and not for the passage or the note before it. */
const question = (problem: string): string =>
  problem.replace(/^(\w+ has .*? in the \w+\. )+(Never say \w+\. )?/, '');

export const ENGLISH_LOOKS: Readonly<Record<string, Look>> = {
  stories: {
    Picture: CriteriaGrid,
    isProse: true,
    replyIsAnswer: true,
    brief: (problem) => problem.replace(/^Write |\.$/g, ''),
    replyGuide:
      'A story is right if it keeps to every constraint, is grammatical, and does not contradict itself.',
  },
  reading: { Picture: LevelBars, isProse: true, brief: question },
  secret: { Picture: Defence, isProse: true, replyIsAnswer: true, brief: question },
};
