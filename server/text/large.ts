// Copying a large text or its bytes a step at a time, so that other requests can be let in between.
import { STEP_BYTES } from './turns.ts';

export function* stepsOf(bytes: Uint8Array): Generator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += STEP_BYTES) yield bytes.subarray(at, at + STEP_BYTES);
}

/** The result shares its memory with no other buffer, so it can be handed to another thread. */
export function* concatInSteps(pieces: readonly Uint8Array[]): Generator<void, Buffer> {
  const bytes = Buffer.allocUnsafeSlow(pieces.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const piece of pieces) {
    for (const step of stepsOf(piece)) {
      yield;
      bytes.set(step, at);
      at += step.length;
    }
  }
  return bytes;
}

/** A text with each `ending` turned into `\n`. `replaceAll` would keep two objects for each line until its end. */
export function* toLfInSteps(text: string, ending: '\r\n' | '\r'): Generator<void, string> {
  const pieces: string[] = [];
  for (let from = 0, to = 0; from < text.length; from = to) {
    to = from + STEP_BYTES;
    if (text[to] === '\n') to++;
    pieces.push(text.slice(from, to).split(ending).join('\n'));
    yield;
  }
  return pieces.join('');
}
