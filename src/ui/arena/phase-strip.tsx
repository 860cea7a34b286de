import { PHASES, type Phase } from '../../recipes/trace.ts';
import { capitalised } from '../kit/format.ts';
import { usePage } from '../state/store.ts';

export const PHASE_CAPTIONS: Readonly<Record<Phase, string>> = {
  propose: 'Problems are written.',
  solve: 'The solver tries each one several times.',
  score: 'Answers and problems earn rewards.',
  update: 'What earned more becomes likelier. Repeat.',
};

/** The loop. At full speed its phases pass too fast to light up, so only a slow run marks one. */
export function PhaseStrip({ hasChallenger }: { readonly hasChallenger: boolean }) {
  const active = usePage(({ byPhase, scene, held }) => (byPhase && !held ? scene?.phase : undefined));
  return (
    <ol className="phases" aria-label="The phases of a step">
      {PHASES.map((phase) => (
        <li key={phase} className={phase} aria-current={phase === active ? 'step' : undefined}>
          <b>{capitalised(phase)}</b>
          <span>
            {phase === 'propose' && hasChallenger
              ? 'The challenger writes new problems.'
              : PHASE_CAPTIONS[phase]}
          </span>
        </li>
      ))}
    </ol>
  );
}
