// Three tasks in one generated file each.
import type { Task } from './task.ts';

const nouns = [
  'order',
  'invoice',
  'customer',
  'shipment',
  'payment',
  'refund',
  'coupon',
  'basket',
  'tax',
  'stock',
];
const verbs = ['load', 'check', 'price', 'merge', 'store', 'audit', 'queue', 'count', 'close', 'split'];
const title = (word: string) => word[0].toUpperCase() + word.slice(1);
const times = <T>(count: number, make: (i: number) => T) => Array.from({ length: count }, (_, i) => make(i));
const nameOf = (i: number) => verbs[i % 10] + title(nouns[Math.floor(i / 10)]);

/** Ten lines, with the blank one after it. */
function smallFunction(i: number) {
  const noun = nouns[Math.floor(i / 10)];
  return `export async function ${nameOf(i)}(id: string, options: Options): Promise<Result> {
  const ${noun} = await repository.find('${noun}', id);
  if (!${noun}) {
    throw new NotFoundError(\`No ${noun} with the id \${id}\`);
  }
  const limit = options.limit ?? ${100 + i};
  const entries = ${noun}.entries.filter((entry) => entry.active).slice(0, limit);
  return { id, entries, total: sum(entries) };
}

`;
}

function oneLine(): Task {
  const path = 'service.ts';
  const before = times(100, smallFunction).join('');
  const edit = { oldText: 'options.limit ?? 149', newText: 'options.limit ?? 500' };
  return {
    task: 'Change one line in 1,000, unread',
    files: { [path]: before },
    async withStet(call) {
      await call('read', { path, symbol: nameOf(49) });
      await call('edit', { path, edits: [edit] });
    },
    plainly({ grep, edit: replace }) {
      grep({ pattern: `function ${nameOf(49)}`, path, after: 8 });
      replace({ path, ...edit });
    },
  };
}

function wholeFunction(): Task {
  const path = 'report.ts';
  const field = (i: number) => `${nouns[i % 10]}${title(verbs[Math.floor(i / 10)])}`;
  const body = (line: (name: string, i: number) => string) =>
    `export function summarise(input: Input): Summary {\n  const summary = emptySummary();\n${times(56, (i) => line(field(i), i)).join('')}  return summary;\n}`;
  const oldText = body((name, i) => `  summary.${name} = input.${name} ? Number(input.${name}) : ${i};\n`);
  const newText = body((name, i) => `  summary.${name} = parseAmount(input.${name}, { fallback: ${i} });\n`);
  const head = times(10, smallFunction).join('');
  const file = (text: string) =>
    `${head}${text}\n\n${times(14, (i) => smallFunction(i + 10)).join('')}`.slice(0, -1);
  return {
    task: 'Replace a 60-line function in 300 lines',
    files: { [path]: file(oldText) },
    async withStet(call) {
      await call('read', { path, symbol: 'summarise' });
      await call('edit', { path, edits: [{ symbol: 'summarise', newText }] });
    },
    plainly({ grep, read, edit }) {
      const first = parseInt(grep({ pattern: 'function summarise', path }));
      read({ path, lines: [first, first + 59] });
      edit({ path, oldText, newText });
    },
  };
}

function fortyCells(): Task {
  const path = 'report.md';
  const id = (i: number) => `ACC-${String(i + 1).padStart(3, '0')}`;
  const answer = (i: number) => String(17 * i + 3);
  const row = (i: number, cell: string) =>
    `| ${id(i)} | How many ${nouns[i % 10]} records did the ${verbs[Math.floor(i / 4)]} job handle in week ${i + 1}? | ${nouns[i % 10]}-log.csv | ${answer(i)} | ${cell} |`;
  const rows = (cell: (i: number) => string) => times(40, (i) => row(i, cell(i))).join('\n');
  const file = (cell: (i: number) => string) =>
    `# Accuracy test\n\nEach question was put to the agent once.\n\n## Evidence\n\n| ID | Question | Source | Expected | Answer |\n| --- | --- | --- | --- | --- |\n${rows(cell)}\n\n## Verdict\n\nOpen.\n`;
  const todo = () => 'TBD';
  const cells = times(40, (i) => ({ table: 'Evidence', row: { ID: id(i) }, set: { Answer: answer(i) } }));
  return {
    task: 'Fill 40 cells, given by ID',
    files: { [path]: file(todo) },
    async withStet(call) {
      await call('outline', { path });
      await call('edit', { path, edits: cells });
    },
    // Forty edits cost more than writing the file again.
    plainly({ read, write }) {
      read({ path });
      write({ path, text: file(answer) });
    },
  };
}

export const generatedTasks = [oneLine(), wholeFunction(), fortyCells()];
