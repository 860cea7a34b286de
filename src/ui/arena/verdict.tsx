import { childrenOf, type Group, type Rollout } from '../../recipes/rollout.ts';
import { fixed } from '../components/format.ts';

function wording(verdicts: readonly unknown[], isMistaken: boolean): string {
  const accepted = verdicts.filter(Boolean).length;
  if (verdicts.length > 1) return `accepted ${accepted} of ${verdicts.length}`;
  if (verdicts[0] === null) return 'no verdict';
  return `${isMistaken ? 'wrongly ' : ''}${accepted > 0 ? 'accepted' : 'rejected'}`;
}

/** What a model made of an answer: any `accepted` on it or its children. It is marked where most are untrue. */
export function Verdict({ group, rollout }: { readonly group: Group; readonly rollout: Rollout }) {
  const { correct } = rollout;
  const verdicts = [rollout, ...childrenOf(group, rollout)]
    .map(({ annotations }) => annotations?.accepted)
    .filter((accepted) => accepted !== undefined);
  if (verdicts.length === 0) return null;
  const untrue = verdicts.filter((accepted) => correct !== undefined && accepted === !correct);
  const isMistaken = 2 * untrue.length > verdicts.length;
  const score = rollout.annotations?.['self-score'];
  return (
    <span className={isMistaken ? 'verdict mistaken' : 'verdict'}>
      {wording(verdicts, isMistaken)}
      {typeof score === 'number' && `, ${fixed(score)}`}
    </span>
  );
}

/** What a recipe says in a few words of a rollout's children, where those are not answers to be listed. */
export function Remarks({ group, rollout }: { readonly group: Group; readonly rollout: Rollout }) {
  return childrenOf(group, rollout).map(({ id, annotations }) =>
    typeof annotations?.remark === 'string' ? (
      <span key={id} className="verdict">
        {annotations.remark}
      </span>
    ) : null,
  );
}

/** What the model wrote on reading an attempt, which is where a memory's entries come from. */
export function Reflections({ group, rollout }: { readonly group: Group; readonly rollout: Rollout }) {
  const written = childrenOf(group, rollout).filter(({ role }) => role === 'reflector');
  if (written.length === 0) return null;
  return (
    <span className="given">
      Then wrote: <code>{written.map(({ completion }) => completion).join(' ')}</code>
    </span>
  );
}
