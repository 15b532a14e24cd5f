// Text from a file or from standard input, as any shell may have written it.
import { isUtf8 } from 'node:buffer';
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
  const order = utf16Order(bytes);
  if (!order) return isUtf8(bytes) ? withoutBom(bytes.toString()) : undefined;
  if (bytes.length % 2 !== 0) return undefined;
  const text = (order === 'big' ? bytes.swap16() : bytes).toString('utf16le');
  return /[\0\p{Surrogate}]/u.test(text) ? undefined : withoutBom(text);
}

function utf16Order(bytes: Buffer): 'big' | 'little' | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'little';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'big';
  // With no BOM, the zero half of each ASCII character gives it away.
  const zeros = [0, 0];
  const sample = bytes.subarray(0, 1000);
  sample.forEach((byte, i) => byte === 0 && zeros[i % 2]!++);
  if (zeros[0]! > sample.length / 4) return 'big';
  return zeros[1]! > sample.length / 4 ? 'little' : undefined;
}

function withoutBom(text: string): string {
  return text.startsWith('\ufeff') ? text.slice(1) : text;
}
