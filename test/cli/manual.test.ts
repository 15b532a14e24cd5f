// What the command line says about itself is true: its manual, its help, its guide and its completions.
import { readFileSync } from 'node:fs';
import { encode } from 'gpt-tokenizer';
import { expect, test } from 'vitest';
import { commands } from '../../server/cli/commands.ts';
import { everywhere } from '../../server/cli/flags.ts';
import { guide } from '../../server/cli/help.ts';
import { need, shellSandbox } from '../support/shell.ts';

const manual = readFileSync('docs/cli.md', 'utf8');
const allFlags = [...everywhere, ...Object.values(commands).flatMap(({ flags }) => flags)];

test.for([
  ['docs/cli.md', 10],
  ['README.md', 1],
] as const)('the commands in %s print what it shows', async ([page, least], context) => {
  need(context, 'bash');
  const box = shellSandbox();
  const plain = (text) => text.replace(/version \w{8,10}\b/g, 'version V').replace(/\s+$/gm, '');
  const steps = [...readFileSync(page, 'utf8').matchAll(/```console\n(.*?)```/gs)].flatMap(([, block]) =>
    block.split(/^\$ /m).slice(1),
  );
  expect(steps.length).toBeGreaterThan(least);
  for (const step of steps) {
    const [line, ...output] = step.split('\n');
    const { status, stdout, stderr } = await box.exec('bash', ['-c', line]);
    expect({ line, status, stderr, stdout: plain(stdout) }).toEqual({
      line,
      status: 0,
      stderr: '',
      stdout: plain(output.join('\n')),
    });
  }
});

test('the manual names every command and flag', () => {
  const words = [
    ...Object.keys(commands),
    ...allFlags.filter(({ under }) => !under).map(({ name }) => `--${name}`),
  ];
  expect(words.filter((word) => !new RegExp(`\`${word}[ \`]`).test(manual))).toEqual([]);
});

test('the examples of the help succeed', async (context) => {
  need(context, 'bash');
  const box = shellSandbox();
  box.write('params.json', '{"path": "report.md"}');
  box.write('fix.diff', '--- a/report.md\n+++ b/report.md\n@@ -1 +1 @@\n-# Test report\n+# Report\n');
  for (const [name, { examples }] of Object.entries(commands)) {
    if (['watch', 'mcp', 'setup', 'doctor'].includes(name)) continue;
    // The root is not trusted, so nothing is checked, and `diagnostics` says so with status 1.
    const run = (line) => (name === 'diagnostics' ? `{ stet ${line}; [ $? = 1 ]; }` : `stet ${line}`);
    const script = [`stet ${name} --help`, ...examples.map(run)].join(' && ');
    const result = await box.exec('bash', ['-c', script]);
    expect(result, name).toMatchObject({
      status: 0,
      stderr: '',
      stdout: expect.stringContaining(examples[0]),
    });
  }
});

test('the guide fits 400 tokens and uses real flags', () => {
  expect(encode(guide).length).toBeLessThanOrEqual(400);
  const used = [...guide.matchAll(/--([a-z-]+)/g)].map(([, name]) => name.replace(/-file$/, ''));
  expect(used.filter((name) => !allFlags.some((flag) => flag.name === name))).toEqual([]);
});

const typed = ['stet ou', 'stet edit a.ts --new-', 'stet edit --at be'];
const completers = {
  bash: [
    '-c',
    `eval "$(stet completions bash)"; for line in ${typed.map((line) => `'${line}'`).join(' ')}; do COMP_WORDS=($line); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _stet; echo "\${COMPREPLY[@]}"; done`,
  ],
  pwsh: [
    '-NoProfile',
    '-Command',
    `stet completions powershell | Out-String | Invoke-Expression; '${typed.join("','")}' | % { (TabExpansion2 $_ $_.Length).CompletionMatches.CompletionText }`,
  ],
};

test.for(Object.keys(completers))('%s completes commands, flags and choices', async (shell, context) => {
  need(context, shell);
  const { stdout } = await shellSandbox().exec(shell, completers[shell]);
  expect(stdout.trim().split(/\s+/)).toEqual(['outline', '--new-file', 'before']);
});
