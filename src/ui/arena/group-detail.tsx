import { useState } from 'react';
import { shown } from '../../learn/rewards.ts';
import type { Group, Writing } from '../../recipes/trace.ts';
import { DataTable } from '../kit/data-table.tsx';
import { fixed, percent, signed } from '../kit/format.ts';
import { lessonOf, rewardIn } from './groups.ts';
import { Answer, Tally } from './marks.tsx';
import { Tokens, tokensOf, useSymbols } from './tokens.tsx';

/** A reward term by term, the advantage that follows, and the model's confidence in each token. */
function Working({ writing, label }: { readonly writing: Writing; readonly label: string }) {
  const { terms, advantage } = writing;
  const reward = rewardIn(writing);
  const tokens = tokensOf(writing, useSymbols()).filter(({ chance }) => chance !== undefined);
  return (
    <div className="working">
      {reward === undefined ? (
        <p className="note">It has no reward.</p>
      ) : (
        <dl aria-label={`The reward of ${label}`}>
          {terms?.map(({ name, value, working }, index) => (
            <div key={index}>
              <dt>{name}</dt>
              <dd>{working}</dd>
              <dd>{shown(value)}</dd>
            </div>
          ))}
          <div className="sum">
            <dt>reward</dt>
            <dd>the sum of the above</dd>
            <dd>{shown(reward)}</dd>
          </div>
          {advantage && (
            <div className="sum">
              <dt>advantage</dt>
              <dd>
                (reward − baseline) / scale = ({shown(reward)} − {shown(advantage.baseline)}) /{' '}
                {shown(advantage.scale)}
              </dd>
              <dd>{signed(advantage.value, 3)}</dd>
            </div>
          )}
        </dl>
      )}
      <DataTable
        label={`The tokens of ${label}`}
        columns={['Token', ...tokens.map(({ text }) => text)]}
        rows={[
          ['Confidence', ...tokens.map(({ chance = 0 }) => percent(chance))],
          ['Entropy', ...tokens.map(({ entropy = 0 }) => fixed(entropy))],
        ]}
      />
    </div>
  );
}

export function GroupDetail({ group }: { readonly group: Group }) {
  const { proposal, attempts, vote } = group;
  const [chosen, choose] = useState(0);
  const attempt = attempts[chosen];
  const rows = attempts.map((each, index) => {
    const reward = rewardIn(each);
    return [
      <label key="choice" className="check">
        <input type="radio" name="attempt" checked={index === chosen} onChange={() => choose(index)} />
        <span className="unseen">Attempt </span>
        {index + 1}
      </label>,
      <Tokens key="tokens" writing={each} />,
      <Answer key="answer" attempt={each} />,
      reward !== undefined && shown(reward),
      each.advantage && signed(each.advantage.value, 3),
    ];
  });
  return (
    <>
      {proposal && (
        <section className="challenger detail">
          <h3>
            The challenger wrote <Tokens writing={proposal} />
          </h3>
          <Working writing={proposal} label="the problem" />
        </section>
      )}
      <section className="solver detail">
        <h3>The solver's attempts</h3>
        <p className="note">{lessonOf(group)}</p>
        {vote && <Tally vote={vote} attempts={attempts} most={vote.tally.length} />}
        {attempt && (
          <>
            <DataTable
              label="Attempts"
              columns={['Attempt', 'Reply', 'Answer', 'Reward', 'Advantage']}
              rows={rows}
            />
            <h4>Attempt {chosen + 1}</h4>
            <Working writing={attempt} label={`attempt ${chosen + 1}`} />
          </>
        )}
      </section>
      <p className="note">
        In GRPO the baseline is the mean reward of the group, and the scale is its standard deviation. A
        problem's attempts are one group, and a step's problems are another.
      </p>
    </>
  );
}
