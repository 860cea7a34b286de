import { useEffect, useState } from 'react';
import { messageOf } from '../../model/errors.ts';
import type { Prediction } from '../../run/evaluation.ts';
import { stepOf, usePage } from '../state/store.ts';
import { openRun } from './player.ts';

export interface Answers {
  readonly step?: number;
  /** The base's, then the solver's. */
  readonly answers?: readonly Prediction[];
  readonly fault?: string;
}

/** While the run plays, the least wait between two questions, and that wait in times the last answer took. */
const [FOLLOW_MS, FOLLOW_RATIO] = [2000, 5];

/** Asks when `typed` or `turn` changes, now and then while the run plays, and whenever it comes to rest. */
export function useAnswers(typed: string, turn?: unknown): Answers {
  const facts = usePage((state) => state.facts);
  // An edit of the memory changes the solver's answer at once.
  const edits = usePage(({ experiment }) => experiment.edits.length > 0 && experiment.edits);
  const restingAt = usePage((state) => (state.playing || state.failure ? undefined : stepOf(state)));
  const [reply, setReply] = useState<Answers & { readonly of?: unknown }>({});
  useEffect(() => {
    if (!facts) return undefined;
    let isWanted = true;
    let timer: ReturnType<typeof setTimeout> | undefined;
    async function ask(): Promise<void> {
      const started = performance.now();
      const answers: Answers = await openRun()
        .ask(typed)
        .catch((error: unknown) => ({ fault: messageOf(error) }));
      if (!isWanted) return;
      setReply({ ...answers, of: facts });
      if (answers.fault === undefined && usePage.getState().playing)
        timer = setTimeout(
          () => void ask(),
          Math.max(FOLLOW_MS, FOLLOW_RATIO * (performance.now() - started)),
        );
    }
    void ask();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [typed, turn, facts, edits, restingAt]);
  return reply.of === facts ? reply : {};
}
