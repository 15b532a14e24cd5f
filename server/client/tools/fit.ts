// Answers that fit a host's limit. The host would cut out the middle, and what the answer says it holds would be untrue.
import { CHARACTERS_PER_TOKEN } from '../../protocol/budget.ts';

/** Left for what follows the answer proper, such as others' changes to the file. */
const SPARE = 0.15;
const TRIES = 4;

/**
 * Asks with a smaller `budget` until the answer fits, so that the daemon says what is left out and how to go on.
 * A budget counts tokens, and one character of Chinese takes three bytes.
 */
export async function fitting<T>(
  maxBytes: number,
  budget: number,
  ask: (budget: number) => Promise<T>,
  render: (result: T) => string,
): Promise<T> {
  const room = maxBytes * (1 - SPARE);
  let tokens = Math.min(budget, Math.ceil(room / CHARACTERS_PER_TOKEN));
  for (let tries = 1; ; tries++) {
    const result = await ask(tokens);
    const bytes = room === Infinity ? 0 : Buffer.byteLength(render(result));
    if (bytes <= room || tries === TRIES) return result;
    tokens = Math.ceil(((tokens * room) / bytes) * 0.95);
  }
}

/** The last resort. It keeps the last line, where a refusal says that nothing was written. */
export function cutTo(maxBytes: number, text: string): string {
  if (Buffer.byteLength(text) <= maxBytes) return text;
  const lines = text.split('\n');
  const ending = lines.length > 1 && lines.at(-1)!.length < 200 ? [lines.pop()!] : [];
  const start = Buffer.from(lines.join('\n')).toString('utf8', 0, Math.max(0, maxBytes - 800));
  const kept = start.includes('\n') ? start.slice(0, start.lastIndexOf('\n')) : start;
  const left = lines.length - kept.split('\n').length;
  return [kept, `[The answer is cut here to fit ${maxBytes} bytes, with ${left} more lines]`, ...ending].join(
    '\n',
  );
}
