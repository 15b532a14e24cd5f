// A small coding agent: observe with the map and changes, decide with a model, act with edit, and check the types.
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import OpenAI from 'openai';
import { connect, createTools, toolsFor } from 'stet-lsp';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    'base-url': { type: 'string', default: process.env.OPENAI_BASE_URL ?? '' },
    model: { type: 'string' },
    steps: { type: 'string', default: '30' },
    tokens: { type: 'string', default: '500000' },
    ask: { type: 'boolean' },
    undo: { type: 'string', default: 'never' },
  },
});
const task = positionals.join(' ');
const [maxSteps, maxTokens] = [Number(options.steps), Number(options.tokens)];
const usable = maxSteps > 0 && maxTokens > 0 && ['never', 'unfinished', 'ask'].includes(options.undo);
if (!task || !options['base-url'] || !options.model || !usable) {
  console.error(
    'Usage: node agent.js --base-url URL --model NAME [--steps N] [--tokens N] [--ask] [--undo unfinished|ask] TASK',
  );
  process.exit(2);
}

let answers;
async function confirm(question) {
  answers ??= createInterface({ input: process.stdin })[Symbol.asyncIterator]();
  process.stdout.write(`${question} [y/N] `);
  return /^y/i.test((await answers.next()).value ?? '');
}

const model = new OpenAI({ baseURL: options['base-url'], apiKey: process.env.OPENAI_API_KEY ?? 'none' });
const stet = await connect({ name: 'agent' });
const tools = createTools(stet, {
  approve: options.ask ? (diff) => confirm(`${diff}Apply this?`) : undefined,
});
const functions = toolsFor('chat');

/** The type errors that this run has added and not mended. Those that were there before are not its job. */
async function addedErrors() {
  const errors = await tools.remainingErrors();
  return errors.map(({ path, lines, message }) => `${path}:${lines[0]}: ${message}`).join('\n');
}

/** Gives the reason that it stopped. */
async function run() {
  const messages = [
    { role: 'system', content: 'Do the task with the tools. When it is done, reply with a short summary.' },
    { role: 'user', content: `${task}\n\nA map of the workspace:\n${(await tools.call('outline')).text}` },
  ];
  const refusals = new Set();
  let tokens = 0;
  for (let step = 0; step < maxSteps; step++) {
    const news = (await tools.call('read', { changes: true })).text;
    if (news !== 'No changes.') messages.push({ role: 'user', content: `Meanwhile:\n${news}` });

    const reply = await model.chat.completions.create({ model: options.model, messages, tools: functions });
    const { message, finish_reason } = reply.choices[0];
    messages.push(message);
    tokens += reply.usage?.total_tokens ?? JSON.stringify(messages).length / 4;
    if (message.content) console.log(message.content);
    // Some servers close the JSON of a call that was cut off, which would then look whole.
    if (finish_reason === 'length') return 'the reply was cut off';
    if (!message.tool_calls?.length) {
      const errors = await addedErrors();
      if (!errors) return 'done';
      messages.push({
        role: 'user',
        content: `Your edits added these errors. Mend them, or undo the edits.\n${errors}`,
      });
    }

    for (const { id, function: call } of message.tool_calls ?? []) {
      const { text, isError } = await tools.call(call.name, call.arguments);
      messages.push({ role: 'tool', tool_call_id: id, content: text });
      console.log(`${call.name}: ${text.split('\n', 1)[0]}`);
      if (!isError) continue;
      // A refusal's text holds fresh ids each time, so its first line stands for it.
      const refusal = `${call.name} ${call.arguments} ${text.split('\n', 1)[0]}`;
      if (refusals.has(refusal)) return 'the same refusal twice';
      refusals.add(refusal);
    }
    if (tokens >= maxTokens) return 'the token budget is spent';
  }
  return 'the step budget is spent';
}

const outcome = await run().catch((error) => error.message);
console.log(`Stopped: ${outcome}.`);

const edits = tools.transactions.toReversed();
const unfinished = options.undo === 'unfinished' && outcome !== 'done';
if (edits.length > 0 && (unfinished || (options.undo === 'ask' && (await confirm('Undo the whole run?'))))) {
  for (const transaction of edits) {
    await stet.undo({ transaction }).then(
      () => console.log(`Undid ${transaction}.`),
      (error) => console.error(error.message),
    );
  }
} else if (edits.length > 0) console.log(`Transactions, newest first: ${edits.join(' ')}`);

await stet.close();
process.stdin.destroy();
process.exitCode = outcome === 'done' ? 0 : 1;
