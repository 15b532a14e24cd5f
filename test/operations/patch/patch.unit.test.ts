import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { createTwoFilesPatch } from 'diff';
import { describe, expect, test } from 'vitest';
import { parsePatch } from '../../../server/operations/patch/parse.ts';
import { Refusal } from '../../../server/operations/refusal.ts';
import { operate } from '../../support/operate.ts';
import { seeded, trialCount } from '../../support/random.ts';
import { hasPublicSuite } from '../../support/public.ts';

const RUNS = Number(process.env.STET_RUNS ?? trialCount(1000));

const outline = (patch: string, path?: string) => {
  const steps = parsePatch(patch, path);
  return steps instanceof Refusal
    ? steps.reason
    : steps.map(({ hunk, ...step }) => (hunk ? { ...step, hunk: true } : step));
};

const ENVELOPE =
  '*** Begin Patch\n*** Add File: n.txt\n+one\n+\n*** Delete File: d.txt\n*** Update File: a.txt\n*** Move to: b.txt\n@@ top\n x\n-y\n+z\n*** End Patch\n';
const BLOCKS =
  '**src/a.ts**\n```ts\n<<<<<<< SEARCH\nx\n=======\ny\n>>>>>>> REPLACE\n```\n\n```ts\nn.ts\n<<<<<<< SEARCH\n=======\nnew\n>>>>>>> REPLACE\n```\n';
const GIT = [
  'diff --git "a/caf\\303\\251.txt" "b/caf\\303\\251.txt"\nindex 1..2 100644\n--- "a/caf\\303\\251.txt"\n+++ "b/caf\\303\\251.txt"\n@@ -1 +1 @@\n-x\n+y\n',
  'diff --git a/n.txt b/n.txt\nnew file mode 100644\n--- /dev/null\n+++ b/n.txt\n@@ -0,0 +1 @@\n+one\n\\ No newline at end of file\n',
  'diff --git a/an empty b/an empty\nnew file mode 100644\n',
  'diff --git a/d.txt b/d.txt\ndeleted file mode 100644\n--- a/d.txt\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n',
  'diff --git a/r 1.txt b/r 22.txt\nsimilarity index 100%\nrename from r 1.txt\nrename to r 22.txt\n',
].join('');

const isWhole = (step) =>
  step.path && Object.keys(step).filter((key) => !['removed', 'unprefixed'].includes(key)).length === 2;

describe('the steps of a patch', () => {
  test('apply_patch', () => {
    expect(outline(ENVELOPE)).toEqual([
      { path: 'n.txt', create: 'one\n\n' },
      { path: 'd.txt', delete: true },
      { path: 'a.txt', hunk: true },
      { path: 'a.txt', moveTo: 'b.txt' },
    ]);
    expect(outline(ENVELOPE.replace(/^/gm, '    '))).toEqual(outline(ENVELOPE));
  });

  test('git', () => {
    expect(outline(GIT)).toEqual([
      { path: 'café.txt', hunk: true },
      { path: 'n.txt', create: 'one' },
      { path: 'an empty', create: '' },
      { path: 'd.txt', delete: true, removed: 'x\n' },
      { path: 'r 1.txt', moveTo: 'r 22.txt' },
    ]);
  });

  test('SEARCH/REPLACE', () => {
    expect(outline(BLOCKS, 'other.ts')).toEqual([
      { path: 'src/a.ts', hunk: true },
      { path: 'n.ts', create: 'new\n' },
    ]);
  });

  test.each([
    '',
    'just words',
    '@@\n-x\n+y\n',
    'diff --git a/x.png b/x.png\nBinary files a/x.png and b/x.png differ\n',
    '```diff\n--- a/x\n+++ b/x\n@@\n-x\n',
    '--- a/x\n+++ b/x\n',
    '*** Begin Patch\n*** Add File: x\nno plus\n*** End Patch',
  ])('%j is invalid', (patch) => expect(outline(patch)).toBe('invalid-patch'));

  test('no part of an envelope passes for the whole', () => {
    for (let end = 0; end < ENVELOPE.length - 1; end++)
      expect(outline(ENVELOPE.slice(0, end), 'a.txt')).toBe('invalid-patch');
  });

  test('a mangled patch gives whole steps or a refusal', () => {
    const { below, pick } = seeded(1);
    const pool = [ENVELOPE, GIT, BLOCKS, '```\nEOF\n@@\n*** End of File\n\n-- \n--- \n+++ \n\r']
      .join('')
      .split('\n');
    for (let run = 0; run < 2 * RUNS; run++) {
      const lines = pick([ENVELOPE, GIT, BLOCKS]).split('\n');
      for (let n = below(5); n >= 0; n--)
        lines.splice(below(lines.length), below(3), pick(pool).slice(0, pick([99, 99, below(20)])));
      const steps = parsePatch(lines.join('\n'), pick([undefined, 'p.txt']));
      if (steps instanceof Refusal) expect(steps.reason).toBe('invalid-patch');
      else expect(steps.length > 0 && steps.every(isWhole)).toBe(true);
    }
  });
});

test('a true diff of two texts turns one into the other', async () => {
  const { below, pick } = seeded(2);
  const words = ['a', 'b', 'c', 'd', 'e', '  a', '', '-- x', '++ y', '@@', '```', '\\ z', '*** End Patch'];
  for (let run = 0; run < RUNS; run++) {
    const old = Array.from({ length: 1 + below(25) }, () => pick(words));
    const fresh = old.flatMap((line) =>
      pick([[line], [line], [line], [line], [line], [line], [], [line, pick(words)], [pick(words)]]),
    );
    const [before, after] = [old, fresh].map((lines) => lines.join('\n') + pick(['\n', '\n', '\n', '']));
    if (before === after) continue;
    const patch = createTwoFilesPatch('a/f.txt', 'b/f.txt', before, after, '', '', { context: 1 + below(3) });
    const { text, refusal } = await operate('f.txt', before, { patch }, { force: true });
    expect({ patch, before, text: text ?? refusal.problem }).toEqual({ patch, before, text: after });
  }
});

const SCENARIOS = '../shared/public/apply-patch';

describe.skipIf(!hasPublicSuite(SCENARIOS))('the updates in the apply_patch scenarios', () => {
  const read = (...parts: string[]) => {
    const path = join(SCENARIOS, ...parts);
    return existsSync(path) && statSync(path).isFile() ? readFileSync(path, 'utf8') : undefined;
  };
  test.each(existsSync(SCENARIOS) ? readdirSync(SCENARIOS) : [])('%s', async (name) => {
    const steps = parsePatch(read(name, 'patch.txt'));
    expect(steps instanceof Refusal).toBe(/empty|invalid/.test(name));
    if (steps instanceof Refusal) return;
    for (const path of new Set(steps.map((step) => step.path))) {
      const own = steps.filter((step) => step.path === path);
      const before = read(name, 'input', path);
      const expected = read(name, 'expected', own.at(-1).moveTo ?? path);
      if (own[0].create !== undefined) expect(own[0].create).toBe(expected);
      if (!own[0].hunk || before === undefined) continue;
      const { text = before } = await operate(
        path,
        before,
        own.filter((step) => step.hunk),
      );
      expect(text).toBe(expected);
    }
  });
});
