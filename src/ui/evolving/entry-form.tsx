import { type KeyboardEvent, useEffect, useId, useRef, useState } from 'react';
import { messageOf } from '../../model/errors.ts';
import type { Notes } from '../../tasks/agents/world.ts';
import { Button } from '../components/button.tsx';
import { useDraft } from '../drafts/drafts.ts';

interface Props {
  readonly notes: Notes;
  /** The entry that is being edited, or empty for a new one. */
  readonly original: string;
  /** Throws if the run refuses it. */
  onSave(this: void, text: string): Promise<void>;
  onClose(this: void): void;
}

/** It lies outside the list, so that what is typed outlasts an entry that the run forgets meanwhile. */
export function EntryForm({ notes, original, onSave, onClose }: Props) {
  const [typed, setTyped] = useDraft(`memory ${notes.noun}`, original);
  const [fault, setFault] = useState<{ readonly of: string; readonly text: string }>();
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (original) input.current?.focus();
  }, [original]);
  async function save(): Promise<void> {
    try {
      await onSave(notes.read(typed));
      setTyped(original);
      setFault(undefined);
      onClose();
    } catch (error) {
      setFault({ of: original, text: messageOf(error).replace(/^at\.\d+\./, '') });
    }
  }
  function onKeyDown({ key }: KeyboardEvent): void {
    if (key === 'Escape') onClose();
  }
  const shownFault = fault?.of === original ? fault.text : undefined;
  return (
    <form
      className="entry-form"
      onSubmit={(event) => {
        event.preventDefault();
        void save();
      }}
    >
      <div className="row">
        <input
          ref={input}
          aria-label={original ? `In place of ${original}` : `A ${notes.noun} of your own`}
          aria-invalid={shownFault !== undefined}
          aria-describedby={id}
          placeholder={`Such as ${notes.example}`}
          value={typed}
          maxLength={200}
          spellCheck={false}
          autoCapitalize="none"
          onChange={({ target }) => setTyped(target.value)}
          onKeyDown={onKeyDown}
        />
        <Button type="submit">{original ? 'Replace' : 'Add'}</Button>
        {original && <Button onClick={onClose}>Cancel</Button>}
      </div>
      <p id={id} className="fault" aria-live="polite">
        {shownFault}
      </p>
    </form>
  );
}
