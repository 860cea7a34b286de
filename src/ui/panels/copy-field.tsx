import { Check, Copy } from 'lucide-react';
import { useRef, useState } from 'react';

/** Text to take away. Where the clipboard is refused, as in some frames, it is selected for copying by hand. */
export function CopyField({ label, text }: { readonly label: string; readonly text: string }) {
  const input = useRef<HTMLInputElement>(null);
  const [outcome, setOutcome] = useState<{ text: string; isCopied: boolean }>();
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome({ text, isCopied: true });
    } catch {
      input.current?.select();
      setOutcome({ text, isCopied: false });
    }
  }
  const isCopied = outcome?.text === text ? outcome.isCopied : undefined;
  return (
    <div className="copy-field">
      <input
        ref={input}
        readOnly
        aria-label={`The ${label}`}
        value={text}
        onFocus={({ target }) => target.select()}
      />
      <button type="button" className="button" onClick={() => void copy()}>
        {isCopied ? <Check /> : <Copy />} Copy {label}
      </button>
      <output className={isCopied === false ? 'note' : 'unseen'}>
        {isCopied !== undefined &&
          (isCopied ? 'Copied.' : 'The browser refused. The text is selected: copy it by hand.')}
      </output>
    </div>
  );
}
