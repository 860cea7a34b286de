/** The inner runs of the last step: what taught each copy, and what that did to its score. */
import { Check } from 'lucide-react';
import { z } from 'zod';
import { type Trial, trialsSchema } from '../../recipes/shared/inner-runs.ts';
import { TableHead } from '../components/data-table.tsx';
import { counted, percent } from '../components/format.ts';
import { Scroller } from '../components/scroller.tsx';
import { useRecipeState } from './use-recipe-state.ts';
import { Awaited, ViewFrame } from './view-frame.tsx';

const stateSchema = z.object({ trials: trialsSchema });

/** From a ring to a dot, on a scale from 0 to 100%. */
function Shift({ before, after }: Trial) {
  const span = { left: percent(Math.min(before, after), 1), width: percent(Math.abs(after - before), 1) };
  return (
    <span className={after < before ? 'shift fell' : 'shift'} aria-hidden>
      <span className="span" style={span} />
      <span className="from" style={{ left: percent(before, 1) }} />
      <span className="to" style={{ left: percent(after, 1) }} />
    </span>
  );
}

export function TrialsView() {
  const trials = useRecipeState(stateSchema)?.trials ?? [];
  const kept = trials.filter((trial) => trial.kept).length;
  if (trials.length === 0)
    return (
      <ViewFrame title="Inner runs">
        <Awaited>
          Copies of the model are trained on different things and examined. Their results will appear here.
        </Awaited>
      </ViewFrame>
    );
  return (
    <ViewFrame title="Inner runs" aside={`${counted(trials.length, 'run')}, ${kept || 'none'} kept`}>
      <Scroller label="The inner runs of the latest step" className="trials">
        <table>
          <TableHead columns={['What taught the copy', 'Before and after', 'Kept']} />
          <tbody>
            {trials.map((trial, index) => (
              <tr key={index} className={trial.kept ? 'kept' : undefined}>
                <th scope="row">
                  <code>{trial.taught || '(nothing)'}</code>
                </th>
                <td>
                  {percent(trial.before)} → <b>{percent(trial.after)}</b>
                  <Shift {...trial} />
                </td>
                <td>
                  {trial.kept && <Check aria-hidden />}
                  <span className="unseen">{trial.kept ? 'yes' : 'no'}</span>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
      <p className="note">
        Each copy is trained, then examined. The method goes on from what is kept, and every copy's tokens
        count.
      </p>
    </ViewFrame>
  );
}
