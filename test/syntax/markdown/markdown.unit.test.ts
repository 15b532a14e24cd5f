import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import remarkFrontmatter from 'remark-frontmatter';
import remarkGfm from 'remark-gfm';
import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { describe, expect, test } from 'vitest';
import { gridOf } from '../../../server/syntax/markdown/grid.ts';
import { plainText } from '../../../server/syntax/markdown/inline.ts';
import { fromCell, splitRow, toCell } from '../../../server/syntax/markdown/row.ts';
import { contents } from '../../../server/syntax/markdown/sections.ts';
import { enclosing, outline, problems } from '../../../server/syntax/structure.ts';
import { grammars } from '../../support/operate.ts';
import { hasPublicSuite } from '../../support/public.ts';
import { trialCount } from '../../support/random.ts';

const scale = Number(process.env.STET_FUZZ ?? 1);
const seed = Number(process.env.STET_SEED ?? 4);
const blank = await grammars.open('a.md', '');
const remark = unified().use(remarkParse).use(remarkGfm);
const withFrontMatter = remark().use(remarkFrontmatter, ['yaml', 'toml']);

function nodesOf(node) {
  return [node, ...(node.children ?? []).flatMap(nodesOf)];
}

/** What remark finds when it reads the whole text at once. */
function byRemark(text) {
  // An opening `---` that is never closed keeps remark-frontmatter from seeing any list or quote.
  const tree = withFrontMatter.parse(text);
  const nodes = nodesOf(['yaml', 'toml'].includes(tree.children[0]?.type) ? tree : remark.parse(text));
  const of = (type) => nodes.filter((node) => node.type === type);
  return {
    headings: of('heading').map(({ depth, position }) => [depth, position.end.line]),
    tables: of('table').map(({ children }) =>
      children.map((row) => [row.position.start.line, row.children.length]),
    ),
    tasks: of('listItem')
      .filter(({ checked }) => checked !== null)
      .map(({ checked, position }) => [position.start.offset, checked]),
  };
}

function byStet(source) {
  const { sections, tables, tasks } = source.get(contents);
  const line = (offset) => source.lines.numberAt(offset);
  return {
    headings: sections.map(({ heading }) => [heading.level, line(heading.to)]),
    tables: tables
      .map((table) => gridOf(source, table))
      .map(({ header, rows }) => [header, ...rows].map((row) => [line(row.from), row.cells.length])),
    // remark knows no other marks.
    tasks: tasks
      .filter(({ from, boxAt }) => ' xX'.includes(source.text[from + boxAt]))
      .map(({ from, boxAt }) => [from, source.text[from + boxAt] !== ' ']),
  };
}

const PIECES = [
  ...[
    '',
    '',
    '',
    '',
    '# A',
    '## B ##',
    '###',
    'text',
    'more text',
    'one\ntwo\nthree',
    '===',
    '---',
    '+++',
    '***',
  ],
  ...[
    '| a | b |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |',
    'a | b\n-|-\nc | d\ne',
    '| a | b |',
    '--- | ---',
    '| x \\| y |',
  ],
  ...[
    '```',
    '~~~',
    '<!--',
    '-->',
    'a -->',
    '<div>',
    '<pre>',
    'a </pre>',
    '<b>',
    '[r]: /u',
    '[r]:',
    '[^n]: note',
  ],
  ...['- a', '-', '* [ ] do', '- [x] done', '1. one', '2. [ ] two', '    code'],
  ...[
    '1.',
    '-     code',
    '* | a |',
    '- | -',
    '|-|',
    '|-|-|',
    '||',
    '| a |',
    '- [ ]',
    '- [ ] # a',
    '- # a',
    '- ```',
    '````',
    '``` a`',
    '--',
    '- - -',
    '# a #',
    '#\ta\t',
    'a\n=',
    '<?',
    '?>',
    '<a',
    '- <div>',
    '"t"',
    ' ',
    '[^n]: # a',
    '- [ ] a\n  b',
    ':-',
    '$',
  ],
];
const piece = fc
  .tuple(fc.constantFrom('', '', '', '', '', '> ', '  ', '   ', '\t'), fc.constantFrom(...PIECES))
  .map(([prefix, lines]) => lines.replace(/^/gm, prefix));
const markdown = (most) =>
  fc
    .tuple(fc.array(piece, { maxLength: most, size: 'max' }), fc.constantFrom('\n', '\n', ''))
    .map(([pieces, end]) => pieces.join('\n') + end);
const change = fc.tuple(
  fc.nat(5000),
  fc.nat(12),
  fc.oneof(markdown(2), fc.constantFrom('', '\n', ' ', '|', '#', 'x')),
);

function changesIn(text, drawn) {
  const changes = drawn
    .map(([at, length, insert]) => {
      const from = at % (text.length + 1);
      return { from, to: Math.min(text.length, from + length), insert };
    })
    .sort((a, b) => a.from - b.from);
  return changes.filter((one, i) => changes.slice(0, i).every(({ to }) => to <= one.from));
}

describe('parsing by blocks', () => {
  test('agrees with a full parse after any changes', { timeout: 60_000 * scale }, () => {
    const rounds = fc.array(fc.array(change, { minLength: 1, maxLength: 3 }), { minLength: 3, maxLength: 3 });
    fc.assert(
      fc.property(markdown(25), rounds, (text, drawn) => {
        let source = blank.withText(text);
        expect(byStet(source)).toEqual(byRemark(text));
        for (const round of drawn) {
          source = source.edited(changesIn(source.text, round));
          expect(byStet(source), JSON.stringify(source.text)).toEqual(byRemark(source.text));
          expect(source.get(contents)).toEqual(blank.withText(source.text).get(contents));
        }
      }),
      { seed, numRuns: trialCount(60) * scale },
    );
  });

  test('agrees with a full parse of a text that takes several windows', { timeout: 60_000 * scale }, () => {
    for (const pieces of fc.sample(fc.array(piece, { minLength: 600, maxLength: 600 }), {
      seed,
      numRuns: 3 * scale,
    })) {
      const text = pieces.join('\n');
      expect(byStet(blank.withText(text))).toEqual(byRemark(text));
    }
  });
});

test('a title reads as it does to remark', () => {
  const units = fc.constantFrom(
    '`',
    '`a`',
    '[',
    ']',
    '[a](u)',
    '(',
    ')',
    '_',
    'a_b',
    '!',
    '*',
    ' ',
    'a',
    '\\',
    '#',
  );
  fc.assert(
    fc.property(fc.array(units, { maxLength: 7 }), (parts) => {
      // No quick way reads an entity.
      expect(`${plainText(`${parts.join('')} z`)} &`).toBe(plainText(`${parts.join('')} z &amp;`));
    }),
    { seed, numRuns: trialCount(500) * scale },
  );
});

describe('the row parser', () => {
  const scraps = (...units) =>
    fc.array(fc.constantFrom(...units), { maxLength: 12 }).map((all) => all.join(''));

  test('cuts any line where remark does', () => {
    fc.assert(
      fc.property(scraps('|', '|', '\\', ' ', '\t', 'a', '`', '語'), (rest) => {
        const line = `a${rest}`;
        for (const row of [line, `|${rest}`]) {
          const [, body] = remark.parse(`|h|\n|-|\n${row}`).children[0].children;
          const { cells, opened, closed, to } = splitRow(row, 0, row.length);
          expect(cells.length).toBe(body.children.length);
          expect(`${opened ? '|' : ''}${cells.join('|')}${closed ? '|' : ''}`).toBe(row.slice(0, to));
        }
      }),
      { seed, numRuns: trialCount(200) * scale },
    );
  });

  test('reads back any value from one cell', () => {
    fc.assert(
      fc.property(
        scraps('|', '\\', '\n', '<br>', '<', 'br>', 'a b', '`', ' ', '\t', '&', 'amp;', '#32;', '&#9;'),
        (value) => {
          const line = `| ${toCell(value)} |`;
          expect(line).not.toContain('\n');
          expect(splitRow(line, 0, line.length).cells.map(fromCell)).toEqual([value]);
        },
      ),
      { seed, numRuns: trialCount(2000) * scale },
    );
  });
});

describe('the structure', () => {
  const text =
    '---\ntitle: x\n---\n# Doc\n\n## *One*\n\n| A | **B** |\n|-|-|\n| 1 | 2 |\n\n### Deep\n\nTwo\n---\n';
  const source = blank.withText(text);

  test('nests headings and their tables', () => {
    const table = { kind: 'table', columns: ['A', 'B'], rows: 1 };
    expect(outline(source).at(-1)).toMatchObject({
      name: 'Doc',
      children: [{ name: 'One', children: [table, { name: 'Deep' }] }, { name: 'Two' }],
    });
  });

  test('names a place by its headings', () => {
    const from = text.indexOf('Deep');
    expect(enclosing(source, { from, to: from })).toBe('One > Deep');
  });

  test.each([
    ['a\n\n```js\nb\n', 1],
    ['a\n\n```js\nb', 1],
    ['<!-- a\n\n# b\n', 1],
    ['```\nb\n```', 0],
    ['    code\n', 0],
    ['- ```\n  a\n- b\n', 0],
  ])('counts what %j leaves open', (open, count) => {
    expect(problems(blank.withText(open))).toHaveLength(count);
  });
});

const EXAMPLES = '../shared/public/gfm/examples.json';

test.skipIf(!hasPublicSuite(EXAMPLES))('headings and cells agree with the GFM examples', () => {
  const entities = { lt: '<', gt: '>', quot: '"', amp: '&' };
  const shown = (html, tag) =>
    [...html.matchAll(new RegExp(`<(${tag})(?: [^>]*)?>([^]*?)</\\1>`, 'g'))].map(([, , inner]) =>
      inner
        .replace(/<[^>]*>/g, '')
        .replace(/&(\w+);/g, (_, name) => entities[name])
        .replace(/\s+/g, ' ')
        .trim(),
    );
  const differing = JSON.parse(readFileSync(EXAMPLES, 'utf8')).flatMap(({ markdown, html }) => {
    // The blank line keeps an opening `---` from being front matter, which GFM does not have.
    const source = blank.withText(`\n${markdown}`);
    const { sections, tables } = source.get(contents);
    const cells = tables
      .map((table) => gridOf(source, table))
      .flatMap((grid) => [
        ...grid.titles,
        ...grid.rows.flatMap((_, row) => grid.titles.map((_, column) => plainText(grid.value(row, column)))),
      ]);
    const found = [sections.map(({ heading }) => heading.title), cells];
    const wanted = [shown(html, 'h[1-6]'), markdown.includes('<table') ? [] : shown(html, 't[hd]')];
    return JSON.stringify(found) === JSON.stringify(wanted) ? [] : [{ markdown, found, wanted }];
  });
  expect(differing).toEqual([]);
});
