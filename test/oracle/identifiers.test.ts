// `uses` against each language's own parser, on a seeded sample of the real code that comes with its tools.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sampleFiles } from '../support/corpus.ts';
import { need } from '../support/shell.ts';
import { compareUses, LANGUAGES } from './identifiers.ts';
import { CRATES, TOOLS } from './parsers.ts';

const FILES = 8;

const output = (command: string, ...args: string[]) =>
  execFileSync(command, args, { encoding: 'utf8' }).trim();

const folders = {
  typescript: () => 'server',
  python: () => output('python3', '-c', 'import asyncio; print(asyncio.__path__[0])'),
  go: () => join(output('go', 'env', 'GOROOT'), 'src/text'),
  rust: () => CRATES,
  java: () => 'test/oracle/programs/java',
};

test.for(LANGUAGES)(
  'uses finds just the identifiers of real %s',
  { timeout: 240_000 },
  async (language, context) => {
    if (language in TOOLS) need(context, TOOLS[language]);
    const folder = folders[language]();
    if (!existsSync(folder) && process.env.STET_REQUIRE_TOOLS !== '1') context.skip(`${folder} is missing.`);
    const { identifiers, missed, extra } = await compareUses(
      language,
      sampleFiles([folder], FILES).get(language)!,
    );
    expect(identifiers).toBeGreaterThan(200);
    expect({ missed, extra }).toEqual({ missed: [], extra: [] });
  },
);
