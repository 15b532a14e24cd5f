// The examples in the docs are true.
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { createTools } from '../../server/client/index.ts';
import { requests } from '../../server/protocol/requests.ts';
import { sandbox } from '../support/sandbox.ts';
import { shellSandbox } from '../support/shell.ts';

const pages = [
  'README.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const blocks = (page, language) =>
  [...readFileSync(page, 'utf8').matchAll(new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, 'gs'))].map(
    ([, block]) => block,
  );

/** What an answer must equal: "…" is anything, and a name in angle brackets is whatever it first stood for. */
function filled(shown, actual, names) {
  if (shown === '…') return actual ?? expect.anything();
  if (typeof shown === 'string' && /^<\w+>$/.test(shown))
    return (names[shown] ??= actual) ?? expect.anything();
  if (Array.isArray(shown)) return shown.map((each, i) => filled(each, actual?.[i], names));
  if (typeof shown !== 'object' || shown === null) return shown;
  return Object.fromEntries(
    Object.entries(shown).map(([key, each]) => [key, filled(each, actual?.[key], names)]),
  );
}

test.each(['docs/protocol.md', 'docs/targets.md', 'docs/uses.md', 'docs/guarantees.md'])(
  'the requests in %s get the answers that it shows',
  async (page) => {
    const { stet } = shellSandbox();
    const names = {};
    const exchanges = blocks(page, 'text').flatMap((block) => [
      ...block.matchAll(/^--> (\S+) (.*?)^<-- (.*?)(?=^-->|$(?![^]))/gms),
    ]);
    expect(exchanges.length).toBeGreaterThan(2);
    for (const [, method, params, answer] of exchanges) {
      const actual = await stet
        .request(method, filled(JSON.parse(params), undefined, names))
        .catch(({ code, message, data }) => ({ code, message, data }));
      expect(actual, `${method} ${params}`).toEqual(filled(JSON.parse(answer), actual, names));
    }
  },
);

test.each(['targets', 'matching', 'patterns', 'languages', 'markdown', 'data'])(
  'each edit in docs/%s.md makes the change that follows it',
  async (name) => {
    const box = sandbox();
    const [edits, diffs] = ['json', 'diff'].map((language) => blocks(`docs/${name}.md`, language));
    expect(edits.length).toBeGreaterThan(0);
    expect(diffs).toHaveLength(edits.length);
    for (const [i, edit] of edits.entries()) {
      const [header, ...lines] = diffs[i].trimEnd().split('\n');
      const without = (sign) =>
        lines
          .filter((line) => line[0] !== sign)
          .map((line) => `${line.slice(1)}\n`)
          .join('');
      const path = header.replace('--- ', '');
      box.write(path, without('+'));
      await box.stet.edit(JSON.parse(edit));
      expect(box.text(path), edit).toBe(without('-'));
    }
  },
);

test('the tool calls in docs/agents.md get the answers that it shows', async () => {
  const tools = createTools(shellSandbox().stet);
  const plain = (text) => text.replace(/\s+$/gm, '');
  const calls = blocks('docs/agents.md', 'text')[0].split(/^--> /m).slice(1);
  expect(calls).toHaveLength(2);
  for (const call of calls) {
    const [, name, input, answer] = /^(\S+) (.*?)\n(.*)/s.exec(call)!;
    expect(plain((await tools.call(name, input)).text)).toBe(plain(answer));
  }
});

test('the protocol page has an example of every request, and the manual names every param and reason', () => {
  const page = readFileSync('docs/protocol.md', 'utf8');
  const text = readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => readFileSync(`docs/${name}`, 'utf8'))
    .join('');
  const reasons = /type Reason =(.*?);/s
    .exec(readFileSync('server/protocol/refusals.ts', 'utf8'))![1]
    .match(/[a-z-]+/g)!;
  expect(Object.keys(requests).filter((method) => !page.includes(`--> ${method} `))).toEqual([]);
  expect(
    [...Object.values(requests).flatMap(({ shape }) => Object.keys(shape)), ...reasons].filter(
      (name) => !text.includes(`\`${name}\``),
    ),
  ).toEqual([]);
});

test.each(['README.md', 'docs/protocol.md'])('the script in %s runs', async (page) => {
  const box = shellSandbox();
  mkdirSync(box.path('node_modules'));
  symlinkSync(resolve('.'), box.path('node_modules/stet-lsp'), 'junction');
  box.write('example.mjs', blocks(page, 'js')[0]);
  expect(await box.exec(process.execPath, ['example.mjs'])).toMatchObject({ status: 0, stderr: '' });
  expect(JSON.parse(box.text('package.json')).version).toBe('2.0.0');
});

test.each(pages)('the links in %s lead somewhere', (page) => {
  const prose = readFileSync(page, 'utf8').replace(/```.*?```|`[^`\n]*`/gs, '');
  const broken = [...prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    if (!readdirSync(dirname(target)).includes(target.split(/[\\/]/).at(-1)!)) return true;
    const anchors = () =>
      readFileSync(target, 'utf8')
        .match(/^#+ .*/gm)!
        .map((title) =>
          title
            .replace(/^#+ /, '')
            .toLowerCase()
            .replace(/[^\w -]/g, '')
            .replaceAll(' ', '-'),
        );
    return anchor && !anchors().includes(anchor);
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
