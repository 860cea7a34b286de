/** A memory's entries, where each came from and what it earned, for the user to read and to edit. */
import { Pencil, Pin, Trash2, Undo2 } from 'lucide-react';
import { type ComponentProps, useState } from 'react';
import { messageOf } from '../../model/errors.ts';
import { MEMORY_DEFAULTS } from '../../recipes/shared/memory.ts';
import { Button } from '../components/button.tsx';
import { TableHead } from '../components/data-table.tsx';
import { counted } from '../components/format.ts';
import { Scroller } from '../components/scroller.tsx';
import { dismiss, isFinished, notify, type PageState, usePage } from '../state/store.ts';
import { EntryForm } from './entry-form.tsx';
import { EntryRow } from './entry-row.tsx';
import { type Curation, deleted, pinned, rewritten, undeleted, unpinned } from './memory-edits.ts';
import { FURTHER_STEPS, useMemory } from './use-memory.ts';
import { Awaited, ViewFrame } from './view-frame.tsx';

/** A lab's runs must be the lesson's, unless it offers this control. */
const mayEdit = ({ view, experiment }: PageState): boolean =>
  'memory.size' in experiment.settings && (!view.lab || view.controls.includes('memory.deleted'));

const firstSize = ({ experiment }: PageState): number =>
  Number(experiment.settings['memory.size']) || MEMORY_DEFAULTS['memory.size'];

function Action({ verb, text, ...native }: ComponentProps<'button'> & Record<'verb' | 'text', string>) {
  return (
    <button type="button" className="icon-button" aria-label={`${verb} ${text}`} title={verb} {...native} />
  );
}

export function MemoryView() {
  const { notes, entries, curation, curate, isStored, isHeld } = useMemory();
  const [canEdit, fullSize, isOver] = [usePage(mayEdit), usePage(firstSize), usePage(isFinished)];
  const [editing, setEditing] = useState('');
  function apply(edit: (now: Curation) => Curation): void {
    dismiss('setting');
    curate(edit).catch((error: unknown) => notify('setting', 'error', messageOf(error)));
  }
  // By topic, so that rivals are neighbours, and a row stays put as its record changes.
  const rows = entries
    .map((entry) => ({ entry, place: `${notes.topicOf(entry.text)} ${entry.text}` }))
    .sort((a, b) => a.place.localeCompare(b.place));
  const isShrunk = curation.size < fullSize;
  const actionsFor = (text: string, isPinned: boolean) => {
    // Until a step has taken it in, only its pin holds it.
    const isNew = isPinned && !isStored(text);
    return (
      <>
        <Action
          verb="Pin"
          text={text}
          aria-pressed={isPinned}
          aria-disabled={isNew}
          title={isNew ? 'It can be unpinned after the next step' : isPinned ? 'Unpin' : 'Pin'}
          onClick={() => isNew || apply((now) => (isPinned ? unpinned : pinned)(now, text))}
        >
          <Pin />
        </Action>
        <Action verb="Edit" text={text} onClick={() => setEditing(text)}>
          <Pencil />
        </Action>
        <Action verb="Delete" text={text} onClick={() => apply((now) => deleted(now, text))}>
          <Trash2 />
        </Action>
      </>
    );
  };
  return (
    <ViewFrame
      title="Memory"
      aside={`${counted(entries.length, notes.noun)}${isShrunk && curation.size > 0 ? `, with room for ${curation.size}` : ''}`}
      action={
        canEdit && (
          <Button small onClick={() => apply((now) => ({ ...now, size: isShrunk ? fullSize : 0 }))}>
            {isShrunk ? 'Let it fill' : 'Empty it'}
          </Button>
        )
      }
    >
      {rows.length === 0 ? (
        <Awaited>
          {curation.size === 0
            ? 'The memory is being kept empty.'
            : `The ${notes.noun}s that the model writes will gather here, each with its origin and its record.`}
        </Awaited>
      ) : (
        <Scroller label="The memory's entries" className="entries">
          <table>
            <TableHead
              columns={[
                `Each ${notes.noun}, and its origin`,
                <span
                  key="served"
                  title="How often it did what it says, of the times that it was put to the test"
                >
                  Served
                </span>,
                ...(canEdit
                  ? [
                      <span key="actions" className="unseen">
                        Actions
                      </span>,
                    ]
                  : []),
              ]}
            />
            <tbody>
              {rows.map(({ entry }) => {
                const isPinned = curation.pinned.includes(entry.text);
                return (
                  <EntryRow
                    key={entry.text}
                    entry={entry}
                    isPinned={isPinned}
                    isEditing={editing === entry.text}
                  >
                    {canEdit && actionsFor(entry.text, isPinned)}
                  </EntryRow>
                );
              })}
            </tbody>
          </table>
        </Scroller>
      )}
      {curation.deleted.length > 0 && (
        <Scroller label="Deleted entries" className="row kept-out">
          <span className="aside">Kept out:</span>
          {curation.deleted.map((text) => (
            <Button
              key={text}
              small
              disabled={!canEdit}
              aria-label={`Restore ${text}`}
              title="Restore"
              // Once the run has forgotten it, only a pin can bring it back.
              onClick={() => apply((now) => (isHeld(text) ? undeleted : pinned)(now, text))}
            >
              <code>{text}</code> <Undo2 />
            </Button>
          ))}
        </Scroller>
      )}
      {canEdit && (
        <>
          <EntryForm
            notes={notes}
            original={editing}
            onSave={(text) => curate((now) => (editing ? rewritten(now, editing, text) : pinned(now, text)))}
            onClose={() => setEditing('')}
          />
          <p className="note">
            {isOver
              ? `An edit adds about ${FURTHER_STEPS} steps to this finished run. Play them to see what it does.`
              : 'Edits apply from the next step, and go into the link. Pinned entries come first.'}
          </p>
        </>
      )}
    </ViewFrame>
  );
}
