import { useId, useState } from 'react';
import { messageOf } from '../../model/errors.ts';
import type { Judged } from '../../run/evaluation.ts';
import { Answer } from '../arena/marks.tsx';
import { Tokens } from '../arena/tokens.tsx';
import { openRun } from '../control/player.ts';
import { taskOf, usePage } from '../state/store.ts';

interface Reply {
  readonly runId: string;
  readonly step: number;
  readonly answers: readonly Judged[];
}

/** The base beside the evolved solver, on a problem of the user's own. */
export function Ask() {
  const [task, runId] = [usePage(taskOf), usePage((state) => state.runId)];
  const [typed, setTyped] = useState(task.example);
  const [reply, setReply] = useState<Reply>();
  const [fault, setFault] = useState<string>();
  const id = useId();

  async function ask(): Promise<void> {
    try {
      setReply({ runId, ...(await openRun().ask(typed)) });
      setFault(undefined);
    } catch (error) {
      setReply(undefined);
      setFault(messageOf(error));
    }
  }

  const shown = reply?.runId === runId ? reply : undefined;
  return (
    <section className="ask" aria-labelledby={`${id}-title`}>
      <h2 id={`${id}-title`}>Ask the model</h2>
      <p className="note">
        See the same problem answered before and after training. Asking never changes the run.
      </p>
      <form
        className="row"
        onSubmit={(event) => {
          event.preventDefault();
          void ask();
        }}
      >
        <input
          aria-label="Your problem"
          aria-invalid={fault !== undefined}
          aria-describedby={`${id}-fault`}
          value={typed}
          maxLength={2000}
          spellCheck={false}
          onChange={({ target }) => setTyped(target.value)}
        />
        <button type="submit" className="button">
          Ask
        </button>
      </form>
      <div aria-live="polite">
        <p id={`${id}-fault`} className="fault">
          {fault}
        </p>
        <dl className="replies">
          {shown?.answers.map((answer, index) => (
            <div key={index}>
              <dt>{index === 0 ? 'Base model' : `Solver at step ${shown.step}`}</dt>
              <dd>
                <Tokens writing={answer} /> <Answer attempt={answer} />
              </dd>
            </div>
          ))}
        </dl>
      </div>
    </section>
  );
}
