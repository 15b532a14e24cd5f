// Tokens of whole tasks, through `stet mcp` and through plain tools. Each call counts as its name, its arguments as
// JSON and the text of its answer (o200k). Definitions are left out. Both ways must leave the same bytes.
import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { basename, join } from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { mcpClient } from '../../support/mcp.ts';
import { bin } from '../../support/sandbox.ts';
import { count, inSandbox, times, type Row } from '../measure.ts';
import { generatedTasks } from './generated-tasks.ts';
import { realTasks } from './real-tasks.ts';
import { plainTools, type Task } from './task.ts';

/** A folder that holds checkouts of the repositories that the real tasks name. */
const corpus = process.env.STET_BENCH_CORPUS;

function attempt(task: Task, work: (box, spend) => unknown) {
  return inSandbox(task.files ?? {}, async (box) => {
    if (task.repository)
      cpSync(join(corpus!, task.repository), box.root, {
        recursive: true,
        filter: (path) => basename(path) !== '.git',
      });
    let tokens = 0;
    await work(box, (tool, input, answer) => {
      if (process.env.STET_VERBOSE) console.error(`${tool} ${JSON.stringify(input)}\n${answer}\n`);
      tokens += countTokens(tool + JSON.stringify(input)) + countTokens(answer);
    });
    return { tokens, tree: box.tree() as Record<string, string> };
  });
}

async function compare(task: Task) {
  const plain = await attempt(task, (box, spend) => task.plainly(plainTools(box.root, spend)));
  const stet = await attempt(task, async (box, spend) => {
    const { client, call } = await mcpClient([bin, 'mcp', '--root', box.root], {
      cwd: box.root,
      env: box.env,
    });
    const counted = async (tool, input) => {
      const { text, isError } = await call(tool, input);
      spend(tool, input, text);
      if (isError) throw new Error(text);
      return text;
    };
    await task.withStet(counted).finally(() => client.close());
  });
  for (const [path, text] of Object.entries(stet.tree))
    assert.equal(task.aside?.(text) ?? text, plain.tree[path], path);
  return { stet: stet.tokens, plain: plain.tokens };
}

const measured = ({ stet, plain }) => `${count(stet)}; plain tools ${count(plain)}; ${times(stet / plain)}`;

export async function* tokens(): AsyncGenerator<Row> {
  for (const task of generatedTasks)
    yield { work: `Tokens: ${task.task}`, measured: measured(await compare(task)) };
  if (!corpus) return yield { work: 'Tokens on real code', measured: 'not run: set STET_BENCH_CORPUS' };
  const sum = { stet: 0, plain: 0 };
  for (const task of realTasks) {
    const spent = await compare(task);
    sum.stet += spent.stet;
    sum.plain += spent.plain;
    yield { work: `Tokens: ${task.task}`, measured: measured(spent) };
  }
  yield {
    work: 'Tokens: those four together',
    measured: measured(sum),
    target: '≤ 0.33×',
    holds: sum.stet <= sum.plain / 3,
  };
}
