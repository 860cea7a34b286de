import type { Vote } from '../../learn/votes.ts';
import { onlyMarks } from '../../model/patches.ts';
import type { Group, Rollout } from '../../recipes/rollout.ts';
import type { Prediction } from '../../run/evaluation.ts';
import { capitalised, counted, signed } from '../components/format.ts';
import { Verdict } from '../components/verdict.tsx';
import { useLook } from '../pictures/index.ts';
import type { EditedProps } from '../pictures/picture.ts';
import { problemText } from './groups.ts';
import { Tokens } from './tokens.tsx';

/** A problem or a prompt in full, with any picture that it names. */
export function FullText({ text }: { readonly text: string }) {
  const { Illustrated } = useLook();
  return <code>{Illustrated ? <Illustrated text={text} /> : text}</code>;
}

/** The picture as one attempt saw it, if that was a view of its own. */
export function Seen({ attempt, problem }: { readonly attempt: Rollout; readonly problem: string | null }) {
  const { Illustrated } = useLook();
  const seen = onlyMarks(attempt.prompt);
  return Illustrated && seen !== onlyMarks(problem ?? '') && <Illustrated text={seen} />;
}

/** A problem as it appears in a list, with what was changed from its parent marked, if the task can tell. */
export function ProblemText({ problem, parent }: EditedProps) {
  const { brief, Edited } = useLook();
  return Edited ? (
    <code>
      <Edited problem={problem} parent={parent} />
    </code>
  ) : (
    <FullText text={brief?.(problem) ?? problem} />
  );
}

export function Problem({ group }: { readonly group: Group }) {
  const { problem, parent } = group;
  return problem === null ? (
    <code>{problemText(group)}</code>
  ) : (
    <ProblemText problem={problem} parent={parent} />
  );
}

/** An answer, and whether it is really right. */
export function Answer({ attempt: { answer, correct } }: { readonly attempt: Rollout }) {
  const { replyIsAnswer } = useLook();
  if (answer === undefined) return null;
  return (
    <Verdict correct={correct}>{(answer === null || !replyIsAnswer) && <b>{answer ?? 'none'}</b>}</Verdict>
  );
}

/** The annotations that say what an attempt had besides its problem. */
const GIVEN = ['notes', 'tools', 'trained on'];

export function Given({ rollout: { annotations } }: { readonly rollout: Rollout }) {
  const name = GIVEN.find((each) => annotations?.[each]);
  return (
    name && (
      <span className="given" title={String(annotations?.[name])}>
        {capitalised(name)}: <code>{String(annotations?.[name])}</code>
      </span>
    )
  );
}

/** One likeliest reply, set large. */
export function Reply({ by, judged }: { readonly by: string; readonly judged: Prediction }) {
  return (
    <div className="reply">
      <p className="aside">
        <b>{by}</b>, asked <FullText text={judged.problem} />
      </p>
      <Tokens rollout={judged} /> <Answer attempt={judged} />
      <Given rollout={judged} />
    </div>
  );
}

/** `largest` is the size that fills the bar. */
export function AdvantageBar({ value, largest }: { readonly value: number; readonly largest: number }) {
  const width = `${(50 * Math.abs(value)) / (largest || 1)}%`;
  return (
    <span className="advantage">
      <span className="track">
        <span className={value < 0 ? 'down' : 'up'} style={{ width }} />
      </span>
      {signed(value)}
    </span>
  );
}

const MOST_ANSWERS = 4;

export function Tally({
  vote,
  attempts,
  most = MOST_ANSWERS,
}: Pick<Group, 'attempts'> & { readonly vote: Vote; readonly most?: number }) {
  const isRight = attempts.find(({ answer }) => answer === vote.label)?.correct;
  const rest = vote.tally.length - most;
  return (
    <p className="tally">
      Vote:
      {vote.tally.slice(0, most).map(({ answer, votes }, index) => (
        <span key={index} className={answer === vote.label ? 'chip winner' : 'chip'}>
          <b>{answer ?? 'none'}</b> × {votes}
        </span>
      ))}
      {rest > 0 && <span>and {counted(rest, 'other')}.</span>}
      {isRight !== undefined && <span>The winner is {isRight ? 'right' : 'wrong'}.</span>}
    </p>
  );
}
