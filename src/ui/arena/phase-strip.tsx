import { ArrowRight, Repeat } from 'lucide-react';
import { capitalised } from '../components/format.ts';
import { hasUsualStep } from '../evolving/views.ts';
import { recipeOf, usePage } from '../state/store.ts';

/** Where the solver's work comes from. */
export type Source = 'generator' | 'challenger' | 'play';

const USUAL = {
  propose: 'New problems are drawn',
  solve: 'The solver tries each, many times',
  score: 'Good work earns a reward',
  update: 'Do more of what paid off',
};

const CAPTIONS: Readonly<Record<Source, Readonly<Record<string, string>>>> = {
  generator: USUAL,
  challenger: { ...USUAL, propose: 'The challenger writes problems' },
  play: {
    ...USUAL,
    propose: 'Players take their seats',
    solve: 'They play many games',
    score: 'The result is the reward',
  },
};

/** The recipe's loop. One with phases of its own also has its own words for them. At full speed its phases pass too fast to light up, so only a slow run marks one. */
export function PhaseStrip({ source }: { readonly source: Source }) {
  const active = usePage(({ byPhase, scene, held }) => (byPhase && !held ? scene?.phase : undefined));
  const recipe = usePage(recipeOf);
  const declared = recipe.phases;
  const isUsual = hasUsualStep(recipe) && Object.keys(declared).every((phase) => phase in USUAL);
  const captions = isUsual ? CAPTIONS[source] : declared;
  return (
    <ol className={captions === declared ? 'phases long' : 'phases'} aria-label="The phases of a step">
      {Object.entries(captions).map(([phase, caption]) => (
        <li key={phase} className={phase} aria-current={phase === active ? 'step' : undefined}>
          <b>{capitalised(phase)}</b>
          <span>{caption}</span>
          {phase === 'update' ? <Repeat /> : <ArrowRight />}
        </li>
      ))}
    </ol>
  );
}
