import { Pin } from 'lucide-react';
import { pinRun, unpin } from '../control/pins.ts';
import { usePage } from '../state/store.ts';

interface Props {
  /** Of the open run, or a saved one. */
  readonly id: string;
  readonly label: string;
  readonly small?: boolean;
}

export function PinButton({ id, label, small = false }: Props) {
  const isPinned = usePage(({ pins }) => pins.some((pin) => pin.id === id));
  return (
    <button
      type="button"
      className={small ? 'button small' : 'button'}
      aria-pressed={isPinned}
      onClick={() => (isPinned ? unpin(id) : void pinRun(id))}
    >
      <Pin /> {label}
    </button>
  );
}
