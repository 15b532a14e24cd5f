// What keeps parsing cheap: re-reading one YAML entry, and giving up on a file that takes too long.
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { descendants } from '../../server/syntax/data/node.ts';
import { timeLimit } from '../../server/syntax/time-limit.ts';
import { updateYaml } from '../../server/syntax/data/yaml-update.ts';
import { parseYaml } from '../../server/syntax/data/yaml.ts';
import { outline, problems } from '../../server/syntax/structure.ts';
import { OutOfTime } from '../../server/text/deadline.ts';
import { limits } from '../../server/text/limits.ts';
import { grammars, operate } from '../support/operate.ts';
import { trialCount } from '../support/random.ts';

const YAML = `# top
a: &x
  b: 1 # one
  c: |+
    text

  # about d
  d:
  - e: "two
      lines"
    f: [1,
      2]
    g:
  - - h: !t plain
        more
      i: >
        folded
j: *x
k:
    l: {m: 1}

n: last
`;
const SCRAPS = [
  '',
  ' ',
  '  ',
  '\t',
  '\n',
  '\n  ',
  '\n    ',
  'z',
  'b',
  ':',
  ': ',
  'z: 1\n',
  '  z:\n',
  '- ',
  '#',
  ' # c',
  '"',
  '[',
  ']',
  '|',
  '&y ',
  '*x',
  '? ',
  '---',
  '!t ',
];

function flat({ roots, problems, aliases }) {
  const nodes = descendants(roots).map(({ parent, children, target, ...own }) => ({
    ...own,
    links: [parent?.from, children.length, target?.from],
  }));
  return { nodes, problems, aliases: aliases.map(({ from }) => from) };
}

test('re-reading one YAML entry agrees with a full parse', { timeout: 600_000 }, () => {
  const change = fc.tuple(
    fc.nat(YAML.length),
    fc.constantFrom(0, 0, 1, 2, 5, 12),
    fc.array(fc.constantFrom(...SCRAPS), { maxLength: 3 }),
  );
  let updates = 0;
  fc.assert(
    fc.property(fc.array(change, { minLength: 4, maxLength: 4 }), (drawn) => {
      let [old, earlier] = [YAML, parseYaml(YAML)];
      for (const [at, length, scraps] of drawn) {
        const [from, to] = [at, at + length].map((offset) => Math.min(offset, old.length));
        const insert = scraps.join('');
        const text = old.slice(0, from) + insert + old.slice(to);
        const [updated, whole] = [updateYaml(earlier, old, text, [{ from, to, insert }]), parseYaml(text)];
        if (updated) expect(flat(updated), JSON.stringify([old, text])).toEqual(flat(whole));
        if (updated) updates++;
        if (whole.problems.length === 0) [old, earlier] = [text, updated ?? whole];
      }
    }),
    {
      seed: Number(process.env.STET_SEED ?? 4),
      numRuns: trialCount(300) * Number(process.env.STET_FUZZ ?? 1),
    },
  );
  expect(updates).toBeGreaterThan(trialCount(100));
});

function allow(parseMs) {
  const before = limits.parseMs;
  Object.assign(limits, { parseMs });
  onTestFinished(() => void Object.assign(limits, { parseMs: before }));
}

test('a parser that never ends is stopped', () => {
  allow(20);
  const endless = () => {
    for (;;);
  };
  expect(() => timeLimit()(1_000_000, endless)).toThrow(OutOfTime);
});

test.each([
  ['a.md', `# A\n\n${'x'.repeat(5000)}\n\nold\n`, { section: 'A', newText: 'b' }],
  ['a.yaml', `a: ${'x'.repeat(5000)}\nb: old\n`, { symbol: 'a', value: 1 }],
])('%s past the limit is edited by text and not by name', async (path, text, byName) => {
  allow(0);
  expect((await operate(path, text, byName)).refusal.reason).toBe('timeout');
  expect(await operate(path, text, { oldText: 'old', newText: 'new' })).toMatchObject({
    text: text.replace('old', 'new'),
    notes: [expect.stringContaining('not checked')],
  });
  const source = await grammars.open(path, text);
  expect(problems(source)).toEqual([]);
  expect(outline(source)).toEqual([]);

  Object.assign(limits, { parseMs: 10_000 });
  const from = text.indexOf('x');
  expect(outline(source.edited([{ from, to: from + 1, insert: 'y' }]))).toEqual([]);
  expect(outline(source.edited([{ from, to: from + 4999, insert: '' }]))).not.toEqual([]);
});

test('an edit that makes its file too slow to parse is still refused for an unmated bracket', async () => {
  allow(-1);
  const rows = 'f(1),\n'.repeat(10_000);
  const filled = (last) => operate('a.lua', 'return {\nold\n}\n', { oldText: 'old', newText: rows + last });
  expect((await filled('f(2)')).notes).toEqual([expect.stringContaining('not checked')]);
  expect((await filled('f(2')).refusal).toMatchObject({ reason: 'syntax-error' });
});
