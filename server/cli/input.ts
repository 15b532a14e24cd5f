// Text from a file or from standard input, as any shell may have written it.
import { readFileSync } from 'node:fs';
import { UsageError } from './usage.ts';

let stdinTaken = false;

/** `-` is standard input. */
export async function readText(file: string): Promise<string> {
  const text = decode(file === '-' ? await readStdin() : readFile(file));
  if (text === undefined)
    throw new UsageError(
      `${file === '-' ? 'Standard input' : file} is not UTF-8 or UTF-16 text. Save it as one of them.`,
    );
  return text;
}

function readFile(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    throw new UsageError(`Cannot read ${file}: ${(error as Error).message}.`);
  }
}

export function takeStdin(): NodeJS.ReadStream {
  if (stdinTaken)
    throw new UsageError('Only one flag can read standard input. Put the other text in a file.');
  stdinTaken = true;
  return process.stdin;
}

export async function readStdin(): Promise<Buffer> {
  const stdin = takeStdin();
  const chunks: Buffer[] = [];
  await new Promise((done, fail) =>
    stdin
      .on('data', (chunk: Buffer) => chunks.push(chunk))
      .on('end', done)
      .on('error', fail),
  );
  return Buffer.concat(chunks);
}

/** A legacy encoding is never guessed here: a wrong guess would be written into the file. */
function decode(bytes: Buffer): string | undefined {
  const encoding = encodingOf(bytes);
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    // UTF-32 reads as UTF-16 with a NUL after each character.
    return encoding !== 'utf-8' && text.includes('\0') ? undefined : text;
  } catch {
    return undefined;
  }
}

function encodingOf(bytes: Buffer): 'utf-8' | 'utf-16le' | 'utf-16be' {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  // With no BOM, the zero half of each ASCII character gives it away.
  const zeros = [0, 0];
  const sample = bytes.subarray(0, 1000);
  sample.forEach((byte, i) => byte === 0 && zeros[i % 2]!++);
  if (zeros[0]! > sample.length / 4) return 'utf-16be';
  return zeros[1]! > sample.length / 4 ? 'utf-16le' : 'utf-8';
}
