import { SOLVER } from '../../recipes/recipe.ts';
import type { Group } from '../../recipes/rollout.ts';
import { amount } from '../components/format.ts';
import { Scroller } from '../components/scroller.tsx';
import { useLook } from '../pictures/index.ts';
import { linesOf, problemText, rewardIn, roleName, takeawayOf } from './groups.ts';
import { AdvantageBar, Answer, Given, Problem, Seen, Tally } from './marks.tsx';
import { Tokens, UNSURE } from './tokens.tsx';
import { Reflections, Remarks, Verdict } from './verdict.tsx';

/** One problem, and each attempt at it. */
export function AttemptList({ group }: { readonly group: Group }) {
  const { attempts, vote } = group;
  const { isProse } = useLook();
  const lines = linesOf(group).filter(({ rollout }) => rollout.answer !== undefined);
  const others = lines.filter(({ depth, rollout }) => depth === 0 && rollout.role !== SOLVER);
  const peers = [...new Set(others.map(({ rollout }) => roleName(rollout)))];
  const largest = Math.max(0, ...lines.map(({ rollout }) => Math.abs(rollout.advantage?.value ?? 0)));
  const hasDoubt = !isProse && attempts.some(({ logp }) => logp.some((each) => Math.exp(each) < UNSURE));
  return (
    <>
      <Scroller label="The solver's attempts" className="attempts">
        <table>
          <thead>
            <tr>
              <th scope="col">
                Attempts at {isProse ? <code>{problemText(group)}</code> : <Problem group={group} />}
              </th>
              <th scope="col">Answer</th>
              <th scope="col">Reward</th>
              <th scope="col">Advantage</th>
            </tr>
          </thead>
          <tbody>
            {lines.map(({ name, label, depth, rollout: attempt }) => {
              const reward = rewardIn(attempt);
              return (
                <tr key={name} className={depth > 0 ? 'child' : undefined}>
                  <td>
                    {(depth > 0 || attempt.role !== SOLVER) && (
                      <span className="role">{depth > 0 ? label : roleName(attempt)} </span>
                    )}
                    <Seen attempt={attempt} problem={group.problem} />
                    <Tokens rollout={attempt} />
                    <Verdict group={group} rollout={attempt} />
                    <Remarks group={group} rollout={attempt} />
                    <Given rollout={attempt} />
                    <Reflections group={group} rollout={attempt} />
                  </td>
                  <td>
                    <Answer attempt={attempt} />
                  </td>
                  <td>{reward !== undefined && amount(reward)}</td>
                  <td>
                    {attempt.advantage && <AdvantageBar value={attempt.advantage.value} largest={largest} />}
                  </td>
                </tr>
              );
            })}
          </tbody>
        </table>
      </Scroller>
      {vote && <Tally vote={vote} attempts={attempts} />}
      <p className="note">
        {takeawayOf(group)}{' '}
        {attempts.length > 0 &&
          peers.length > 0 &&
          `Under its attempts are others, marked ${peers.join(' and ')}. `}
        {hasDoubt && (
          <span>
            It was <span className="unsure sample">unsure</span> of the marked tokens.
          </span>
        )}
      </p>
    </>
  );
}
