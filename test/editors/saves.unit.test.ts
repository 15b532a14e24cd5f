// Parting an edit from unsaved typing, and carrying hunks through changes.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyChanges, replacement } from '../../server/text/changes.ts';
import { Content } from '../../server/text/content.ts';
import { partOfRevert, withoutTyping } from '../../server/workspace/editors/saves.ts';
import { carry, type Hunk } from '../../server/workspace/review/hunks.ts';
import { Grammars } from '../../server/syntax/grammars.ts';
import { readAsset } from '../support/assets.ts';
import { trialCount } from '../support/random.ts';

const grammars = new Grammars(readAsset);

function documentsOf(path: string, texts: string[]) {
  return Promise.all(
    texts.map(async (text) => ({
      content: Content.decode(Buffer.from(text)),
      source: await grammars.open(path, text),
    })),
  );
}

async function parted(path: string, ...texts: string[]) {
  const [disk, before, after] = await documentsOf(path, texts);
  const result = withoutTyping(disk, before, after);
  return typeof result === 'string' ? undefined : result.content.text;
}

test.each([
  ['deleted lines', 'a\nb\nc\nx\n', 'x\n', 'y\n', 'a\nb\nc\ny\n'],
  ['deleted lines below', 'x\na\nb\n', 'x\n', 'y\n', 'y\na\nb\n'],
  ['a line typed at the end', 'a\n', 'a\nt\n', 'a\nt\nx\n', 'a\nx\n'],
  ['typing on both sides', 'a\nx\nb\n', 'a!\nx\nb!\n', 'a!\ny\nb!\n', 'a\ny\nb\n'],
  ['swapped blocks', 'a:\n  x\nb:\n  x\n', 'b:\n  x\na:\n  x\n', 'b:\n  y\na:\n  x\n', 'a:\n  x\nb:\n  y\n'],
  ['the same line', 'a x\n', 'a! x\n', 'a! y\n', undefined],
  ['the middle of typed lines', 'a\n', 'a\nt\nu\n', 'a\nt\nx\nu\n', undefined],
  ['a typed final newline', 'a', 'a\n', 'a\nx\n', undefined],
  ['an edit that drops the final newline', 'a\nb\n', 'a\n', 'a', undefined],
])('the disk gets an edit without the typing, or nothing: %s', async (_, disk, before, after, saved) => {
  expect(await parted('a.txt', disk, before, after)).toBe(saved);
});

test('an edit that closes what the typing opened stays off the disk', async () => {
  const [disk, before] = ['a();\nb();\n', 'if (x) {\na();\nb();\n'];
  expect(await parted('a.js', disk, before, `${before}}\n`)).toBeUndefined();
  expect(await parted('a.js', disk, before, `${before}c();\n`)).toBe(`${disk}c();\n`);
});

test("reverting every hunk takes out all of an agent's changes, and keeps typing outside them", () => {
  const step = fc.tuple(fc.boolean(), fc.nat(), fc.nat(2), fc.nat(2));
  fc.assert(
    fc.property(fc.array(step, { maxLength: 8 }), (steps) => {
      const start = Array.from({ length: 8 }, (_, i) => `line ${i}\n`);
      const lines = [...start];
      const typed: string[] = [];
      let hunks: Hunk[] = [];
      let count = 0;
      for (const [byAgent, place, removed, added] of steps) {
        const before = lines.join('');
        const at = place % (lines.length + 1);
        const offset = lines.slice(0, at).join('').length;
        if (byAgent) lines.splice(at, removed, ...Array.from({ length: added }, () => `agent ${count++}\n`));
        else if (hunks.some(({ from, to }) => from <= offset && offset <= to)) continue;
        else {
          typed.push(`typed ${count++}\n`);
          lines.splice(at, 0, typed.at(-1)!);
        }
        hunks = carry(
          hunks,
          before,
          lines.join(''),
          byAgent ? { author: 'a', nextId: () => count++ } : undefined,
        );
      }
      const reverted = applyChanges(
        lines.join(''),
        hunks.map((hunk) => replacement(hunk, hunk.old)),
      );
      expect(reverted.replace(/^typed.*\n/gm, '')).toBe(start.join(''));
      expect((reverted.match(/^typed.*\n/gm) ?? []).toSorted()).toEqual(typed.toSorted());
    }),
    { seed: 3, numRuns: trialCount(2000) },
  );
});

test.each([
  ['typing inside it', 'x\ny\n-\nz\n', 'x\ny!\n-\nz!\n', 'a\nb\n-\nz!\n', 'a\nb\n-\nz\n'],
  ['typing inside and beside it', 'x\nz\n', 'x!\nz!\n', 'a\nz!\n', 'a\nz\n'],
  ['a change that replaced typing', 'a\n-\ny\n', 'x\n-\ny\n', 'typed\n-\nb\n', 'a\n-\nb\n'],
  ['typing that straddles it', 'x\nz\n', 'x!\nt\nz!\n', 'a\nt\nz!\n', undefined],
])('a revert reaches the disk where its place is certain: %s', async (_, ...[disk, before, after, saved]) => {
  const documents = await documentsOf('a.txt', [disk, before, after]);
  expect(partOfRevert(documents[0], documents[1], documents[2], new Set(['typed']))?.content.text).toBe(
    saved,
  );
});
