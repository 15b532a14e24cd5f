// Writing. A pipe gets the text as it is; a terminal gets colour, and no control character from a file.

type Stream = NodeJS.WriteStream;

// Bidirectional embeddings, overrides and isolates are among them, since they can show code in another order.
// eslint-disable-next-line no-control-regex
const CONTROLS = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
const CLEAR_LINE = '\r\x1b[K';

let progressShown = false;

/** Settles once the text has left the process. A reader that has gone is no failure, and gives `false`. */
export function write(stream: Stream, text: string | Buffer): Promise<boolean> {
  clearProgress();
  if (stream.listenerCount('error') === 0) stream.on('error', () => {});
  return new Promise((settle, fail) =>
    stream.write(text, (error?: NodeJS.ErrnoException | null) =>
      error && error.code !== 'EPIPE' && stream === process.stdout ? fail(error) : settle(!error),
    ),
  );
}

export function print(text: string, stream: Stream = process.stdout): Promise<boolean> {
  if (!text) return Promise.resolve(true);
  return write(stream, `${stream.isTTY ? coloured(harmless(text)) : text}\n`);
}

export function printRaw(text: string): Promise<boolean> {
  const { stdout } = process;
  return write(stdout, stdout.isTTY ? harmless(text).replace(/(?<=[^\n])$/, '\n') : text);
}

export function printBytes(bytes: Buffer): Promise<boolean> {
  return process.stdout.isTTY ? printRaw(bytes.toString()) : write(process.stdout, bytes);
}

export function printJson(value: unknown): Promise<boolean> {
  const json = JSON.stringify(value ?? null);
  return write(process.stdout, `${process.stdout.isTTY ? json.replace(CONTROLS, escaped) : json}\n`);
}

export function showProgress(message: string): void {
  if (!process.stderr.isTTY || process.env.TERM === 'dumb') return;
  process.stderr.write(`${CLEAR_LINE}Searching: ${harmless(message)}`);
  progressShown = true;
}

function clearProgress(): void {
  if (progressShown) process.stderr.write(CLEAR_LINE);
  progressShown = false;
}

function harmless(text: string): string {
  return text.replace(CONTROLS, (control) => (control > '\xff' ? escaped(control) : `\\x${hex(control, 2)}`));
}

function escaped(control: string): string {
  return `\\u${hex(control, 4)}`;
}

function hex(character: string, width: number): string {
  return character.charCodeAt(0).toString(16).padStart(width, '0');
}

/** File text always follows a line number or a diff's sign, so a line's start tells what it is. */
const STYLES: readonly [RegExp, number][] = [
  [/^\d+(-\d+)?(?=\t)/, 2],
  [/^(--- |\+\+\+ )(a\/|b\/|\/dev\/null).*/, 1],
  [/^@@.*/, 36],
  [/^\+.*/, 32],
  [/^-.*/, 31],
  [/^(Note|Left out):/, 33],
  [/^\S.*? (version \w+|(created|changed|deleted) by [^,]+)/, 1],
];

function coloured(text: string): string {
  if (process.env.NO_COLOR || process.env.TERM === 'dumb') return text;
  const paint = (line: string): string => {
    const style = STYLES.find(([shape]) => shape.test(line));
    return style ? line.replace(style[0], `\x1b[${style[1]}m$&\x1b[0m`) : line;
  };
  return text.split('\n').map(paint).join('\n');
}
