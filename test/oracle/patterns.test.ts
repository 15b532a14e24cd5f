// A small run of the pattern oracle, on code that is at hand. test/bench/pattern-oracle.ts does a large one.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sampleFiles } from '../support/corpus.ts';
import { need } from '../support/shell.ts';
import { generatedFiles } from './generated.ts';
import { CRATES, TOOLS } from './parsers.ts';
import { runPatternOracle } from './patterns.ts';

const output = (command: string, ...args: string[]) =>
  execFileSync(command, args, { encoding: 'utf8' }).trim();

const folders = {
  typescript: () => ['node_modules/zod/src/v4/classic'],
  python: () => [output('python3', '-c', 'import email; print(email.__path__[0])')],
  go: () => [join(output('go', 'env', 'GOROOT'), 'src/text')],
  rust: () => ['test/oracle/programs/rust'],
  java: () => ['test/oracle/programs/java'],
};

for (const language of ['typescript', 'python', 'go', 'rust', 'java'] as const) {
  test(`the parser of ${language} finds no edit by pattern wrong`, { timeout: 300_000 }, async (context) => {
    if (language !== 'typescript') need(context, TOOLS[language]);
    if (language === 'rust' && !existsSync(CRATES) && process.env.STET_REQUIRE_TOOLS !== '1')
      context.skip(`Debian's crates are not in ${CRATES}.`);
    const files = sampleFiles(folders[language](), 4).get(language)!;
    const { trials, wrong, refused } = await runPatternOracle(language, files, 150);
    expect(wrong).toEqual([]);
    expect(trials).toBeGreaterThan(100);
    expect(refused.length, refused.join('\n')).toBeLessThanOrEqual(3);

    const dense = await runPatternOracle(language, generatedFiles(language, 120), 300);
    expect(dense.wrong).toEqual([]);
    expect(dense.trials - dense.refused.length).toBeGreaterThan(250);
  });
}
