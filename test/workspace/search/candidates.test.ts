// Picking files by their bytes never changes an answer. The judge is a locate in each file by itself, which picks none.
import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { rgPath } from '@vscode/ripgrep';
import iconv from 'iconv-lite';
import { afterEach, expect, test, vi } from 'vitest';
import { lspClient } from '../../support/lsp.ts';
import { seeded } from '../../support/random.ts';
import { sandbox } from '../../support/sandbox.ts';

afterEach(() => void vi.unstubAllEnvs());

const NAMES = [
  'parseKey',
  'ParseKey',
  'parse',
  'total_sum',
  'café',
  'cafe\u0301',
  'parse\u212aey',
  'значение',
  'x1',
];
const ENCODINGS: ((text: string) => Buffer)[] = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(text.replaceAll('\n', '\r\n')),
  (text) => Buffer.from(`\ufeff${text}`),
  (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  (text) => Buffer.from(text, 'utf16le'),
  (text) => iconv.encode(text, 'windows-1252'),
  (text) => iconv.encode(text, 'windows-1251'),
];
const TEXTS: Record<string, (a: string, b: string) => string> = {
  '.js': (a, b) => `function ${a}(v) {\n  return ${b}(v, /* ${a} */ 'it');\n}\n`,
  '.ts': (a, b) => `// see ${b}\nconst ${a} = ${b}(\n  v,\n  "it",\n);\n`,
  '.py': (a, b) => `def ${a}(v):\n    return ${b}(v, "it")  # done\n`,
  '.json': (a, b) => `{\n  "${a}": { "${b}": 1 }\n}\n`,
  '.md': (a, b) => `# ${a}\n\nCall ${b}—it’s quick.\n`,
  '': (a, b) => `#!/usr/bin/env python\ndef ${a}(v):\n    return ${b}(v)\n`,
};
const TARGETS: ((a: string, b: string) => object)[] = [
  (a) => ({ symbol: a }),
  (a, b) => ({ symbol: `${a}.${b}` }),
  (a) => ({ pattern: `${a}(…)` }),
  (a, b) => ({ pattern: `${b}(…)`, within: { symbol: a } }),
  (a) => ({ oldText: a }),
  (a) => ({ oldText: `${a}(v, "it")` }),
  (a) => ({ oldText: `${a}(v, /* not there */ "it")` }),
  (a) => ({ oldText: `return ${a}(…)` }),
  (a) => ({ oldText: `// see ${a}` }),
  (a, b) => ({ oldText: `def ${a}(v):\\n    return ${b}(v` }),
  (a, b) => ({ oldText: `71\tdef ${a}(v):\n72\t    return ${b}(v` }),
  (a) => ({ oldText: `Call ${a}--it's quick` }),
  (a, b) => ({ regex: `${a}|${b}\\(` }),
  (a, b) => ({ regex: `${a}\\(v\\):\\n\\s+return (?:${b})?` }),
  (a) => ({ regex: `(?<=def )${a}(?!x)|(?<!function )nowhere` }),
  (a) => ({ regex: `^# ${a}$` }),
  (a) => ({ regex: `${a.toUpperCase()}s*`, flags: 'iu' }),
  (a) => ({ regex: `(${a}){1,2}.{0,3}\\b` }),
];

/** Enough files that ripgrep is asked. */
const filler = Object.fromEntries(Array.from({ length: 220 }, (_, i) => [`filler/${i}.txt`, `line ${i}\n`]));

/** A ripgrep that records each run. */
function recorded(box) {
  const [program, log] = [join(box.base, 'rg'), join(box.base, 'rg.log')];
  writeFileSync(program, `#!/bin/sh\n"${rgPath}" "$@"\nstatus=$?\necho $status >> "${log}"\nexit $status\n`);
  chmodSync(program, 0o755);
  return { program, statuses: () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : []) };
}

test.skipIf(process.platform === 'win32')(
  'a search finds the same with ripgrep, without it, and file by file',
  async () => {
    const { pick, below } = seeded(Number(process.env.STET_SEED ?? 1));
    const files = Object.fromEntries(
      Array.from({ length: 48 }, (_, i) => {
        const [extension, text] = Object.entries(TEXTS)[i % 6];
        return [`f${10 + i}${extension}`, ENCODINGS[Math.floor(i / 6)](text(pick(NAMES), pick(NAMES)))];
      }),
    );
    const box = sandbox({ ...files, ...filler, 'secret/a.js': TEXTS['.js']('parse', 'parseKey') });
    const queries = Array.from({ length: Number(process.env.STET_TRIALS ?? 72) }, (_, i) => ({
      ...TARGETS[i % TARGETS.length](pick(NAMES), pick(NAMES)),
      ignoreCase: below(4) === 0,
    }));
    const stet = box.client({ deny: ['secret'] });
    const answers = async (program) => {
      await stet.stopDaemon();
      vi.stubEnv('STET_RIPGREP', program);
      const all: object[][] = [];
      for (const query of queries) all.push((await stet.locate(query)).matches);
      return all;
    };
    const ripgrep = recorded(box);
    const withRipgrep = await answers(ripgrep.program);
    expect(ripgrep.statuses().length).toBeGreaterThan(queries.length * 0.9);
    expect(ripgrep.statuses()).not.toContain('2');
    expect(await answers(join(box.base, 'missing'))).toEqual(withRipgrep);
    for (const [i, query] of queries.entries()) {
      const expected: object[] = [];
      for (const path of Object.keys(files))
        expected.push(...(await stet.locate({ ...query, path })).matches);
      expect(withRipgrep[i], JSON.stringify(query)).toEqual(expected);
    }
    expect(withRipgrep.filter(({ length }) => length > 0).length).toBeGreaterThan(queries.length / 3);
  },
  600_000,
);

test("neither ripgrep's settings nor its own ignore files matter, and unsaved text outranks the disk", async () => {
  const box = sandbox({
    ...filler,
    '.ignore': '*.js\n',
    '.rgignore': '*.js\n',
    rgrc: '--glob=!*.js\n--max-filesize=1\n',
    '.hidden/a.js': 'needle();\n',
    'typed.js': 'other();\n',
    'erased.js': 'needle();\n',
  });
  vi.stubEnv('RIPGREP_CONFIG_PATH', box.path('rgrc'));
  const { connection } = await lspClient(box);
  for (const [name, saved, text] of [
    ['typed.js', 'other();\n', 'needle();\n'],
    ['erased.js', 'needle();\n', 'other();\n'],
    ['new.js', '', 'needle();\n'],
  ]) {
    const textDocument = { uri: pathToFileURL(box.path(name)).href, languageId: '', version: 1, text: saved };
    await connection.sendNotification('textDocument/didOpen', { textDocument });
    await connection.sendNotification('textDocument/didChange', {
      textDocument: { ...textDocument, version: 2 },
      contentChanges: [{ text }],
    });
  }
  const { files } = await connection.sendRequest<any>('stet/locate', { regex: 'needle', files: true });
  expect(files.map(({ path }) => path)).toEqual(['typed.js', '.hidden/a.js', 'new.js']);
});
