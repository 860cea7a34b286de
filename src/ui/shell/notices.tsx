import { Info, TriangleAlert, X } from 'lucide-react';
import { dismiss, usePage } from '../state/store.ts';

/** They stay until dismissed, or until what they report is over. */
export function Notices() {
  const notices = usePage((state) => state.notices);
  return (
    <div className="notices" aria-live="polite">
      {notices.map(({ topic, tone, text }) => (
        <div key={topic} className={`notice ${tone}`} role={tone === 'error' ? 'alert' : undefined}>
          {tone === 'error' ? <TriangleAlert /> : <Info />}
          <p>{text}</p>
          <button type="button" className="icon-button" aria-label="Dismiss" onClick={() => dismiss(topic)}>
            <X />
          </button>
        </div>
      ))}
    </div>
  );
}
