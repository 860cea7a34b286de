import { encode } from 'uqr';

/** A denser code would not scan from a screen. */
const MOST_CHARACTERS = 1200;

/** Always dark on light, since many scanners cannot read the reverse. */
export function QrCode({ text }: { readonly text: string }) {
  if (text.length > MOST_CHARACTERS) return <p className="note">This link is too long for a QR code.</p>;
  const { data, size } = encode(text, { border: 4 });
  const modules = data.flatMap((row, y) => row.flatMap((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : [])));
  return (
    <svg
      className="qr"
      viewBox={`0 0 ${size} ${size}`}
      shapeRendering="crispEdges"
      aria-label="The link as a QR code"
    >
      <rect width={size} height={size} fill="#fff" />
      <path d={modules.join('')} fill="#000" />
    </svg>
  );
}
