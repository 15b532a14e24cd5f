// Laws of symbol edits, on real code. FOLDERS (joined as in PATH) and FILES widen the run.
import { delimiter } from 'node:path';
import { describe, expect, test } from 'vitest';
import { render } from '../../../server/protocol/message.ts';
import { findSymbols, symbolTarget } from '../../../server/operations/code/symbol.ts';
import { coversLines } from '../../../server/operations/indent/placement.ts';
import { linesInsideStrings } from '../../../server/operations/indent/fixed-lines.ts';
import { indentAt } from '../../../server/operations/indent/reindent.ts';
import { isTest } from '../../../server/syntax/code/captures.ts';
import { allDeclarations, spellPath } from '../../../server/syntax/code/declarations.ts';
import { enclosing } from '../../../server/syntax/structure.ts';
import { applyChanges } from '../../../server/text/changes.ts';
import { sampleFiles } from '../../support/corpus.ts';
import { grammars } from '../../support/operate.ts';

const folders = process.env.FOLDERS?.split(delimiter) ?? [
  'node_modules/zod/src',
  'node_modules/eslint/lib',
  'test/fixtures/languages',
];
const SYMBOLS_PER_FILE = 12;

function edit(source, match, step) {
  const [plan]: any = symbolTarget.change(source, [{ match, step }]);
  return plan.changes ? applyChanges(source.text, plan.changes) : render(plan.problem);
}

/** The text without an indent, or nothing if some line lacks it. */
function dedent(source, text, indent) {
  const fixed = linesInsideStrings(source, text);
  const lines = text.split('\n');
  const moves = (line, i) => i > 0 && !fixed.has(i) && line.trim() !== '';
  if (lines.some((line, i) => moves(line, i) && !line.startsWith(indent))) return undefined;
  return lines.map((line, i) => (moves(line, i) ? line.slice(indent.length) : line)).join('\n');
}

/** The names of the laws that one declaration breaks. */
function brokenLaws(source, declaration) {
  const { text } = source;
  const { from, to, nameAt } = declaration;
  const path = spellPath(source, declaration);
  const fresh = source.edited([{ from: 0, to: 0, insert: '' }]);
  // A test gives way to a declaration with the same path, and is then named with its kind: `test main`.
  const names = isTest(declaration) ? [path, `${declaration.kind} ${path}`] : [path];
  const match = names
    .flatMap((name) => findSymbols(fresh, name))
    .find((found) => found.from === from && found.to === to);
  fresh.release();
  if (!match) return ['is found by its path'];

  const broken: string[] = [];
  const law = (name, holds) => holds || broken.push(name);
  const read = text.slice(from, to);
  law('is written back unchanged', edit(source, match, { newText: read }) === text);
  law('encloses itself', declaration.joint || enclosing(source, declaration) !== undefined);
  if (declaration.joint || !/^\w\w/.test(text.slice(nameAt)) || declaration.extends) return broken;

  const renamed = `${text.slice(from, nameAt + 1)}x${text.slice(nameAt + 1, to)}`;
  const expected = text.slice(0, from) + renamed + text.slice(to);
  law('is changed as it was read', edit(source, match, { newText: `${renamed}\n` }) === expected);
  if (declaration.statement || !coversLines(source, declaration)) return broken;

  const indent = indentAt(source, from);
  law('is changed by whole lines', edit(source, match, { newText: indent + renamed }) === expected);
  const atMargin = declaration.body && !/^\t+ /m.test(indent) && dedent(source, renamed, indent);
  law('is changed from the margin', !atMargin || edit(source, match, { newText: atMargin }) === expected);
  const squeeze = (some) => some.replace(/\s+/g, '');
  for (const at of declaration.body ? ['start', 'end'] : [])
    law(
      `takes text at its ${at}`,
      squeeze(edit(source, match, { at, newText: '\ue001' })).replace('\ue001', '') === squeeze(text),
    );
  return broken;
}

describe('each outlined symbol', () => {
  for (const [language, files] of sampleFiles(folders, Number(process.env.FILES ?? 12))) {
    test(`keeps the laws in ${language}`, { timeout: 600_000 }, async () => {
      const broken: string[] = [];
      let checked = 0;
      for (const { path, text } of files) {
        const source = await grammars.open(path, text);
        const all = allDeclarations(source);
        for (const one of all.filter((_, i) => i % Math.ceil(all.length / SYMBOLS_PER_FILE) === 0)) {
          checked++;
          for (const law of brokenLaws(source, one))
            broken.push(`${path}:${source.lines.numberAt(one.from)} ${one.name} ${law}`);
        }
        source.release();
      }
      expect(checked).toBeGreaterThan(0);
      expect(broken).toEqual([]);
    });
  }
});

test('a miss in a large file offers the near name, or else its first declarations', async () => {
  const filler = Array.from(
    { length: 2000 },
    (_, i) => `function step${i}() {\n  return reconcile(${i});\n}\n`,
  );
  const source = await grammars.open('a.js', `${filler.join('')}function reconcile(n) {}\n`);
  const search: any = { scope: { from: 0, to: source.text.length } };
  const near = symbolTarget.explain(source, { symbol: 'reconsile' }, search);
  expect(near.details.candidates!.map(({ label }) => label)).toEqual(['reconcile']);
  expect(render(symbolTarget.explain(source, { symbol: 'zzz' }, search).problem)).toContain(
    'step0 (1), step1 (4)',
  );
  source.release();
});
