import { useState } from 'react';
import { messageOf } from '../../model/errors.ts';
import { Reply } from '../arena/marks.tsx';
import { Tokens } from '../arena/tokens.tsx';
import { Button } from '../components/button.tsx';
import { change, openRun } from '../control/player.ts';
import { useAnswers } from '../control/use-answers.ts';
import { useDraft } from '../drafts/drafts.ts';
import { PlayPanel } from '../pictures/games/play-panel.tsx';
import { useLook, useRuleLook } from '../pictures/index.ts';
import { comingSettings, gameOf, notify, taskOf, usePage } from '../state/store.ts';

/** Makes the problem the parent of the next step's edits. A finished run starts again with it. */
function HandIn({ problem }: { readonly problem: string }) {
  const isHandedIn = usePage((state) => comingSettings(state).parent === problem);
  async function handIn(): Promise<void> {
    await change('parent', problem);
    await openRun().play();
  }
  return (
    <p className="row">
      <Button
        small
        aria-disabled={isHandedIn}
        onClick={() =>
          void (
            isHandedIn || handIn().catch((error: unknown) => notify('setting', 'error', messageOf(error)))
          )
        }
      >
        {isHandedIn ? 'The challenger has it' : 'Hand it to the challenger'}
      </Button>
    </p>
  );
}

/** The base beside the evolved solver, on a problem of the user's own. */
function Question() {
  const [{ id, example }, { Editor, Answers }] = [usePage(taskOf), useRuleLook()];
  const canHandIn = usePage(({ experiment, view }) => 'parent' in experiment.settings && !view.lab);
  const [typed, setTyped] = useDraft(`ask ${id}`, example);
  const [asked, setAsked] = useDraft(`asked ${id}`, example);
  const [question, setQuestion] = useState<{ readonly typed: string }>();
  const isPlaying = usePage(({ playing }) => playing);
  const { step, answers, fault } = useAnswers(asked, question);
  function ask(text: string): void {
    setTyped(text);
    setAsked(text);
    setQuestion({ typed: text });
  }
  return (
    <section className="ask" aria-labelledby="ask-title">
      <h2 id="ask-title">{canHandIn ? 'Stump the model' : 'Ask the model'}</h2>
      {!canHandIn && (
        <p className="note">
          See the same problem answered before and after training. Asking never changes the run.
        </p>
      )}
      {Editor && <Editor typed={typed} answers={answers ?? []} onChange={ask} />}
      <form
        className="row"
        onSubmit={(event) => {
          event.preventDefault();
          ask(typed);
        }}
      >
        <input
          aria-label="Your problem"
          aria-invalid={fault !== undefined}
          aria-describedby="ask-fault"
          value={typed}
          maxLength={2000}
          spellCheck={false}
          onChange={({ target }) => setTyped(target.value)}
        />
        <Button type="submit">Ask</Button>
      </form>
      <div aria-live={isPlaying ? 'off' : 'polite'}>
        <p id="ask-fault" className="fault">
          {fault}
        </p>
        <div className="replies">
          {Answers ? (
            <Answers answers={answers ?? []} step={step ?? 0} Tokens={Tokens} />
          ) : (
            answers?.map((answer, index) => (
              <Reply key={index} by={index === 0 ? 'Base model' : `Solver at step ${step}`} judged={answer} />
            ))
          )}
        </div>
      </div>
      {canHandIn && answers?.[0] && <HandIn problem={answers[0].problem} />}
    </section>
  );
}

export function Ask() {
  const [game, look] = [usePage(gameOf), useLook().game];
  // A tally of games is against one run's solver.
  const runId = usePage((state) => state.runId);
  return game ? look && <PlayPanel key={runId} game={game} look={look} /> : <Question />;
}
