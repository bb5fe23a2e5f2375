const inJson = (text: string) => JSON.stringify(text).slice(1, -1);
const percent = (character: string) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
const unicodeEscape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** The ways that programs print a one-line value. */
export function encodingsOf(value: string): string[] {
  const bytes = Buffer.from(value);
  const inUrl = encodeURIComponent(bytes.toString());
  const strictly = inUrl.replace(/[!'()*]/g, percent);
  const texts = [value, inJson(value), inJson(inJson(value)), inJson(value).replaceAll('/', '\\/')];
  const forms = [
    ...texts,
    // Files are searched as Latin-1, a character to a byte.
    ...texts.map((text) => Buffer.from(text).toString('latin1')),
    inJson(value).replace(/[\u0080-\uffff]/g, unicodeEscape),
    inUrl,
    strictly,
    strictly.replaceAll('%2F', '/'),
    strictly.replaceAll('%20', '+'),
    strictly.replace(/%\w\w/g, (code) => code.toLowerCase()),
    ...inBase64(bytes).flatMap((text) => [text, text.replaceAll('+', '-').replaceAll('/', '_')]),
  ];
  return [...new Set(forms)];
}

/** Within longer data a value starts at any of three offsets, and shares its first and last letters with its neighbours. */
function inBase64(bytes: Buffer): string[] {
  const within = [0, 1, 2].map((offset) =>
    Buffer.concat([Buffer.alloc(offset), bytes])
      .toString('base64')
      .slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)),
  );
  // The base64 command breaks its lines.
  const lines = within[0]?.match(/.{16,76}/g) ?? [];
  return [...within, ...lines];
}
