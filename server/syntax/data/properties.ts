import { Pair, parseLines } from 'dot-properties';
import type { Parsed } from './node.ts';
import { addSetting, settingsRoot } from './setting.ts';

export function parseProperties(text: string): Parsed {
  const root = settingsRoot(text);
  for (const line of parseLines(text, true)) {
    if (!(line instanceof Pair)) continue;
    const [nameFrom, nameTo, from, to] = line.range as [number, number, number, number];
    // A backslash that ends the text takes the range past it.
    const end = (offset: number): number => Math.min(offset, text.length - Number(text.endsWith('\n')));
    addSetting(root, {
      key: line.key,
      name: { from: nameFrom, to: end(nameTo) },
      value: line.value,
      written: { from: end(from), to: end(to) },
    });
  }
  return { roots: [root], problems: [] };
}
