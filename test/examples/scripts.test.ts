import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { need, scripts, shellSandbox } from '../support/shell.ts';

const languages = [
  { folder: 'bash', extension: 'sh', program: 'bash', flags: [] },
  { folder: 'powershell', extension: 'ps1', program: 'pwsh', flags: ['-NoProfile', '-File'] },
  { folder: 'node', extension: 'mjs', program: process.execPath, flags: [] },
  {
    folder: 'python',
    extension: 'py',
    program: process.platform === 'win32' ? 'python' : 'python3',
    flags: [],
  },
];

describe.for(languages)('$folder', ({ folder, extension, program, flags }) => {
  test('fills a report, runs a codemod and bumps a version', async (context) => {
    need(context, program);
    const box = shellSandbox();
    const run = (name, ...args) =>
      box.exec(program, [...flags, join(scripts, folder, `${name}.${extension}`), ...args]);
    const expected = box.tree();
    const change = (path, old, fresh) => (expected[path] = expected[path].replace(old, () => fresh));

    expect(await run('fill-report', 'report.md', 'answers.tsv')).toMatchObject({ status: 0, stderr: '' });
    change('report.md', '| ACC-001 |        |', '| ACC-001 | "$HOME" isn\'t `pwd`, $(id) or C:\\new |');
    change('report.md', '| ACC-002 |        |', '| ACC-002 | -5 °C … 日本語 \\| naïve |');
    expect(box.tree()).toEqual(expected);

    const wildcard = folder === 'powershell' ? '___' : '…';
    const lead = 'trace(`é $&`, "it\'s $1", ';
    expect(await run('codemod', 'src/**/*.ts', 'log(…)', `${lead}${wildcard})`)).toMatchObject({ status: 0 });
    change('src/app.ts', "log('total'", `${lead}'total'`);
    change('src/log.ts', "log('ready'", `${lead}'ready'`);
    expect(box.tree()).toEqual(expected);
    const [codemod] = (await box.stet.history()).transactions;
    expect(codemod.files.toSorted()).toEqual(['src/app.ts', 'src/log.ts']);

    expect(await run('bump-version', '1.10')).toMatchObject({ status: 0 });
    for (const path of ['package.json', 'Cargo.toml', 'report.md']) change(path, '1.9.0', '1.10');
    expect(box.tree()).toEqual(expected);

    box.write('report.md', (expected['report.md'] = '# No summary\n'));
    const refused = await run('bump-version', '2.0.0');
    expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining('Nothing was written.') });
    expect(box.tree()).toEqual(expected);
  });
});

test('the report story lands 40 of 40, byte for byte', async () => {
  const box = shellSandbox();
  const { stdout, stderr } = await box.exec(process.execPath, [join(scripts, 'report-story.mjs')]);
  expect(stderr).toBe('');
  expect(stdout).toContain('40 of 40');

  const cells = [
    '42',
    '"yes"',
    '$1 & $&',
    '`a \\| b`',
    'naïve …',
    '-5 °C',
    'C:\\new',
    "it's",
    '**no**',
    '9.10',
  ];
  const rows = (line) => cells.map((cell, i) => line(`${i + 1}`.padStart(3, '0'), `Q${i + 1}`, cell));
  const padded = (...texts) => `| ${texts.map((text) => text.padEnd(13)).join('| ')}|  `;
  const lines = [
    ...['\ufeff# Test report', '', 'Draft: do not share.  ', ''],
    ...['## 2.1 Accuracy ', '', '| ID | Owner | Question | Answer |  ', '|---|---|---|---|'],
    '| ACC-000 | Bo | Warm-up | n/a |',
    ...rows((n, question, cell) => `| ACC-${n} | Ana | ${question} | ${cell} |  `),
    ...['', '## 2.3 Safety ', '', '| ID | Answer | Question |  ', '|---|---|---|'],
    ...rows((n, question, cell) => `| SAF-${n} | ${cell} | ${question} |  `),
    ...['', '## 2.4 Recall ', '', padded('ID', 'Question', 'Answer'), `${'|--------------'.repeat(3)}|`],
    ...rows((n, question, cell) => padded(`REC-${n}`, question, cell)),
    ...['', '## 2.2 Latency ', '', ' ID | Question | Answer |  ', '---|---|---|'],
    ...rows((n, question, cell) => ` LAT-${n} | ${question} | ${cell} |  `).reverse(),
    '',
  ];
  expect(box.text('story.md')).toBe(lines.join('\r\n'));
  expect(box.bytes('story.md').equals(Buffer.from(lines.join('\r\n')))).toBe(true);
  expect((await box.stet.history({ limit: 100 })).transactions).toHaveLength(40);
});
