import { ArrowRight, Repeat } from 'lucide-react';
import { PHASES, type Phase } from '../../recipes/trace.ts';
import { capitalised } from '../kit/format.ts';
import { usePage } from '../state/store.ts';

const PHASE_CAPTIONS: Readonly<Record<Phase, string>> = {
  propose: 'New problems are drawn',
  solve: 'The solver tries each, many times',
  score: 'Good work earns a reward',
  update: 'Do more of what paid off',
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
            {phase === 'propose' && hasChallenger ? 'The challenger writes problems' : PHASE_CAPTIONS[phase]}
          </span>
          {phase === 'update' ? <Repeat /> : <ArrowRight />}
        </li>
      ))}
    </ol>
  );
}
