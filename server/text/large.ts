// Copying a large text or its bytes a step at a time, so that other requests can be let in between.
import { LARGE_BYTES, STEP_BYTES } from './turns.ts';

export function* stepsOf(bytes: Uint8Array): Generator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += STEP_BYTES) yield bytes.subarray(at, at + STEP_BYTES);
}

/**
 * For the steps before a large copy that cannot pause, such as making a string. A virtual machine lends its free memory
 * to its host, and getting 26 MB back can take 130 ms. So this touches as much and frees it, and the copy gets those pages.
 */
export function* makeRoom(size: number): Generator<void, void> {
  if (size < LARGE_BYTES) return;
  const memory = new ArrayBuffer(size, { maxByteLength: size });
  for (const step of stepsOf(new Uint8Array(memory))) yield void step.fill(1);
  memory.resize(0);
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
  yield* makeRoom(text.length);
  return pieces.join('');
}
