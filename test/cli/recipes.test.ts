// Each recipe of the manual is run as it stands there.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { need, shellSandbox } from '../support/shell.ts';

const recipes = readFileSync('docs/recipes.md', 'utf8')
  .split(/^## /m)
  .slice(1)
  .map((section) => [section.split('\n')[0], /```sh\n(.*?)```/s.exec(section)![1]]);

const CI = '.github/workflows/ci.yml';
const deployment = (name) =>
  `kind: Deployment\nmetadata:\n  name: ${name}\nspec:\n  template:\n    spec:\n      containers:\n        - name: app\n          image: app:1\n        - name: redis\n          image: redis:7 # ${name}\n`;
const files = {
  [CI]: 'jobs:\n  a:\n    runs-on: old\n    steps:\n      - uses: actions/checkout@v3\n  b:\n    uses: ./b.yml\n',
  'package.json': '{ "version": "1.0.0" }\n',
  'pkgs/a/package.json': '{ "private": true }\n',
  'k8s.yaml': `${deployment('api')}---\n${deployment('web')}`,
  'src/cart.js': 'export function total() {\n  console.log(1);\n  console.log(2);\n  return 0;\n}\n',
  'src/app.ts': "import { total } from './cart.js';\ntotal();\n",
  'report.md': '## Evidence\n\n|ID|Answer|\n|-|-|\n|1|x|\n',
  'answers.csv': 'ID,Answer\r\n1,007\r\n2,"a, b"\r\n',
  '.env': 'DB_HOST=localhost # here\n',
  'setup.cfg': '[metadata]\nname = old\n',
  Dockerfile: 'FROM node:20-slim\n',
};

/** `changes` has the replacements that each file must get. Every other file must stay. */
const outcomes: Record<string, { status?: number; prints?: string; changes?: Record<string, string[]> }> = {
  'Bump an action in every workflow': { changes: { [CI]: ['@v3', '@v4'] } },
  'Set a key in every job': { changes: { [CI]: ['old', 'ubuntu-24.04'] } },
  'Set the version in a monorepo': { changes: { 'package.json': ['1.0.0', '2.0.0'] } },
  'Read a value into a variable': { prints: 'v1.0.0\n' },
  'Filter standard input': { prints: 'replicas: 3 # for now\n' },
  'Change a Kubernetes container by name': { changes: { 'k8s.yaml': ['7 # web', '8 # web'] } },
  'Review a codemod match by match': { changes: { 'src/cart.js': ['console.log(2)', 'logger.debug(2)'] } },
  'Check a setting in CI': { status: 1, prints: '+++ b/pkgs/a/package.json' },
  'Fill a table from CSV': { changes: { 'report.md': ['|1|x|\n', '|1|007|\n|2|a, b|\n'] } },
  'Edit .env, INI and a Dockerfile': {
    changes: { '.env': ['localhost', 'db'], 'setup.cfg': ['old', 'shop'], Dockerfile: ['20', '22'] },
  },
  'Rename a function with its uses': {
    changes: { 'src/cart.js': ['total', 'sumPrices'], 'src/app.ts': ['total', 'sumPrices'] },
  },
  'A lint rule for CI': { status: 1, prints: '-  console.log(2);' },
};

test('each recipe does what it says', async (context) => {
  need(context, 'bash');
  expect(recipes.map(([title]) => title)).toEqual(Object.keys(outcomes));
  const box = shellSandbox();
  for (const [title, script] of recipes) {
    const { status = 0, prints = '', changes = {} } = outcomes[title];
    for (const [path, text] of Object.entries(files)) box.write(path, text);
    const result = await box.exec('bash', ['-ec', `exec <<<$'n\\ny\\nq'\n${script}`]);
    expect
      .soft(result, `${title}: ${result.stderr}`)
      .toMatchObject({ status, stdout: expect.stringContaining(prints) });
    for (const [path, text] of Object.entries(files)) {
      const [old = '', fresh = ''] = changes[path] ?? [];
      expect.soft(box.text(path), `${title}: ${path}`).toBe(text.replaceAll(old, fresh));
    }
  }
});
