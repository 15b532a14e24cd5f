// Checks the data in grammars/ and queries/, so that a missing or misspelt fact fails here by name.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import ts from 'typescript';
import { describe, expect, test } from 'vitest';
import { dialectRow } from '../../server/syntax/dialect.ts';
import { tokenize } from '../../server/syntax/tokens.ts';
import { grammarOf } from '../support/grammar.ts';
import { grammars } from '../support/operate.ts';

const data = (name) => JSON.parse(readFileSync(`grammars/${name}.json`, 'utf8'));
const manifest = data('manifest');
const lexicons = data('lexicons');
const dialects = data('dialects');
const gaps = data('gaps');

/** The compiler's complaints about rows, each given as `[label, type, value]`. The product's types are the schema. */
function typeErrors(rows) {
  const path = resolve('server/syntax/rows.ts');
  const imports = `import type { GrammarGap, ManifestRow } from './language.ts'; import type { Lexicon } from './lexicon.ts'; import type { DialectRow } from './dialect.ts';`;
  const lines = rows.map(([, type, value], i) => `const row${i}: ${type} = ${JSON.stringify(value)};`);
  const file = ts.createSourceFile(path, [imports, ...lines].join('\n'), ts.ScriptTarget.Latest);
  const options = {
    strict: true,
    noEmit: true,
    allowImportingTsExtensions: true,
    types: [],
    lib: ['lib.es2015.d.ts'],
    module: ts.ModuleKind.Preserve,
  };
  const host = ts.createCompilerHost(options);
  const { getSourceFile } = host;
  host.getSourceFile = (name, ...rest) => (resolve(name) === path ? file : getSourceFile(name, ...rest));
  return ts
    .createProgram([path], options, host)
    .getSemanticDiagnostics(file)
    .map(({ start, messageText }) => {
      const [label] = rows[file.getLineAndCharacterOfPosition(start!).line - 1] ?? ['imports'];
      return `${label}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`;
    });
}

test('every row has the facts that its type requires, and no others', () => {
  const used = new Set<string>(manifest.map(({ dialect }) => dialect));
  const errors = typeErrors([
    ...manifest.map((row) => [`manifest.json, ${row.id}`, 'ManifestRow', row]),
    ...Object.entries(lexicons).map(([name, row]) => [`lexicons.json, ${name}`, 'Lexicon', row]),
    ...[...used].map((name) => [`dialects.json, ${name}`, 'DialectRow', dialectRow(dialects, name)]),
    ...gaps.map((row) => [`gaps.json, ${row.example}`, 'GrammarGap', row]),
  ]);
  expect(errors).toEqual([]);
});

test('a misspelt fact and a missing one are named', () => {
  const { dialect, ...withoutDialect } = manifest[0];
  const { needsMore, ...unfinished } = dialectRow(dialects, dialect) as any;
  expect(needsMore).toBeDefined();
  expect(
    typeErrors([
      ['a', 'ManifestRow', { ...manifest[0], indentMaters: true }],
      ['b', 'ManifestRow', withoutDialect],
      ['c', 'DialectRow', unfinished],
    ]),
  ).toEqual([
    expect.stringMatching(/^a: .*indentMaters/),
    expect.stringMatching(/^b: .*'dialect' is missing/),
    expect.stringMatching(/^c: .*'needsMore' is missing/),
  ]);
});

test('no two languages claim one id, extension, file name or interpreter', () => {
  for (const field of ['id', 'extensions', 'filenames', 'interpreters']) {
    const names = manifest.flatMap((row) => row[field] ?? []);
    expect(
      names.filter((name, i) => names.indexOf(name) !== i),
      `repeated in "${field}"`,
    ).toEqual([]);
  }
});

test('all data belongs to a language', () => {
  const ids = manifest.map(({ id }) => id);
  const without = (names, used) => names.filter((name) => !used.includes(name));
  const inherited = Object.values<any>(dialects).map(({ inherits }) => inherits);
  const folders = readdirSync('queries');
  const queries = manifest.map(({ id }) => grammars.queryText(id, 'outline')).join('\n');
  expect({
    lexicons: without(
      Object.keys(lexicons),
      manifest.map(({ lexicon }) => lexicon),
    ),
    dialects: without(Object.keys(dialects), [...manifest.map(({ dialect }) => dialect), ...inherited]),
    gaps: without(
      gaps.flatMap(({ languages }) => languages),
      ids,
    ),
    queries: without(folders, [...ids, 'common', ...queries.match(/(?<=^; inherits: )\S+/gm)!]),
  }).toEqual({ lexicons: [], dialects: [], gaps: [], queries: [] });
});

/** The recipe's tables are the list of the captures and comment facts that a query may have. */
const recipe = readFileSync('docs/languages.md', 'utf8');

describe.each(grammars.languages.map((language) => [language.id, language]))('%s', (id, language) => {
  test('has regular expressions that compile, and extensions that can match', () => {
    grammars.dialect(language.dialect);
    tokenize('a', language);
    for (const { path } of Object.values<any>(language.fileKinds ?? {})) new RegExp(path);
    for (const { match } of grammars.gaps(language)) new RegExp(match);
    for (const extension of language.extensions)
      expect(grammars.languageOf(`a${extension}`).id, extension).toBe(id);
  });

  if (!language.wasm) return;

  test('has an outline query with known captures and facts', async () => {
    expect(existsSync(`queries/${id}/outline.scm`), `queries/${id}/outline.scm exists`).toBe(true);
    const text = grammars.queryText(id, 'outline');
    for (const folder of text.match(/(?<=^; inherits: )\S+/gm) ?? [])
      expect(existsSync(`queries/${folder}/outline.scm`), `inherited queries/${folder} exists`).toBe(true);
    await grammarOf(language);
    const query = grammars.compile(language, text)!;
    const captures = query.captureNames.map((name) => `@${name.replace(/\..+/, '.KIND')}`);
    query.delete();
    const testedByPredicate = text.match(/(?<=\(#[\w-]+\? +)@[\w-]+/g) ?? [];
    const facts = text.match(/^; [a-z][\w-]*:/gm) ?? [];
    const unknown = [...captures, ...facts].filter(
      (name) => !testedByPredicate.includes(name) && !recipe.includes(`\`${name}\``),
    );
    expect(unknown, 'not in the tables of docs/languages.md').toEqual([]);
  });

  test('names only node types that its grammar has', async () => {
    const { types } = await grammarOf(language);
    // An inherited file serves several grammars, so only a language's own is checked.
    const own = readFileSync(`queries/${id}/outline.scm`, 'utf8');
    const listed = [...own.matchAll(/^; (?:wrappers|attributes|trailers): (.+)/gm)].flatMap(([, list]) =>
      list.split(' '),
    );
    const named = [...listed, ...(language.indentRules?.blockNodes ?? []), language.commandNode ?? []].flat();
    expect(named.filter((type) => !types.includes(type))).toEqual([]);
  });
});
