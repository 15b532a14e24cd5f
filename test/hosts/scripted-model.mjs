// A model that makes a fixed list of calls, in the four APIs that the hosts speak.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const event = (data) => `${data.type ? `event: ${data.type}\n` : ''}data: ${JSON.stringify(data)}\n\n`;

/** Each gives the tools that a request shows, the answers that it holds, and the events of a reply. */
const dialects = {
  messages: {
    tools: (body) => body.tools?.filter((tool) => !tool.defer_loading),
    answers: (body) =>
      body.messages.filter(({ content }) => content.some?.(({ type }) => type === 'tool_result')),
    reply: (call, id) => [
      {
        type: 'message_start',
        message: {
          id,
          type: 'message',
          role: 'assistant',
          model: 'script',
          content: [],
          usage: { input_tokens: 1, output_tokens: 1 },
        },
      },
      {
        type: 'content_block_start',
        index: 0,
        content_block: call
          ? { type: 'tool_use', id, name: call.name, input: {} }
          : { type: 'text', text: '' },
      },
      {
        type: 'content_block_delta',
        index: 0,
        delta: call
          ? { type: 'input_json_delta', partial_json: JSON.stringify(call.input) }
          : { type: 'text_delta', text: 'Done.' },
      },
      { type: 'content_block_stop', index: 0 },
      {
        type: 'message_delta',
        delta: { stop_reason: call ? 'tool_use' : 'end_turn' },
        usage: { output_tokens: 1 },
      },
      { type: 'message_stop' },
    ],
  },
  responses: {
    tools: (body) =>
      [body, ...body.input]
        .flatMap(({ tools = [] }) => tools)
        .flatMap(
          (tool) => tool.tools?.map((inner) => ({ ...inner, name: `${tool.name}__${inner.name}` })) ?? tool,
        ),
    answers: (body) => body.input.filter(({ type }) => type?.endsWith('_call_output')),
    reply: (call, id) => [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item: responsesItem(call, id) },
      { type: 'response.completed', response: { id } },
    ],
  },
  streamGenerateContent: {
    tools: (body) => body.tools?.flatMap(({ functionDeclarations = [] }) => functionDeclarations),
    answers: (body) => body.contents.flatMap(({ parts }) => parts).filter((part) => part.functionResponse),
    reply: (call) => [
      {
        candidates: [
          {
            content: {
              role: 'model',
              parts: [call ? { functionCall: { name: call.name, args: call.input } } : { text: 'Done.' }],
            },
            finishReason: 'STOP',
          },
        ],
      },
    ],
  },
  completions: {
    tools: (body) => body.tools?.map((tool) => tool.function),
    answers: (body) => body.messages.filter(({ role }) => role === 'tool'),
    reply(call, id) {
      const named = call && { name: call.name, arguments: JSON.stringify(call.input) };
      const delta = call
        ? { tool_calls: [{ index: 0, id, type: 'function', function: named }] }
        : { content: 'Done.' };
      return [
        { id, choices: [{ index: 0, delta: { role: 'assistant', ...delta } }] },
        { id, choices: [{ index: 0, delta: {}, finish_reason: call ? 'tool_calls' : 'stop' }] },
      ];
    },
  },
};

function responsesItem(call, id) {
  if (!call)
    return { type: 'message', role: 'assistant', id, content: [{ type: 'output_text', text: 'Done.' }] };
  if (typeof call.input === 'string')
    return { type: 'custom_tool_call', call_id: id, name: call.name, input: call.input };
  const [, namespace, name] = /^(?:(.*)__)?(.*)$/.exec(call.name);
  return { type: 'function_call', call_id: id, namespace, name, arguments: JSON.stringify(call.input) };
}

/**
 * `seen` fills with the tools of each turn, the answer to each call, and the last request whole.
 * For a host that starts its servers in the
 * background, the script begins once `awaited` is among the tools, and until then the model looks for files.
 */
export function scriptedModel(calls, awaited) {
  const seen = { tools: [], answers: [], conversation: '' };
  let idle = 0;
  const server = createServer(async (request, response) => {
    const dialect = dialects[/(\w+)(\?|$)/.exec(request.url)?.[1]];
    const body = await json(request).catch(() => undefined);
    if (!dialect || !body) return response.writeHead(404).end('{}');
    const tools = dialect.tools(body) ?? [];
    const isIdle = awaited && tools.length > 0 && !tools.some(({ name }) => name === awaited);
    if (isIdle) await sleep(100 * ++idle);
    const answers = dialect.answers(body).slice(idle);
    // A request with no tools is the host's own, such as for a title.
    if (tools.length > 0) {
      seen.tools[answers.length] = Object.fromEntries(
        tools.map(({ name, description }) => [name, description]),
      );
      seen.conversation = JSON.stringify(body);
      seen.answers = answers.map((answer) => JSON.stringify(answer));
    }
    const scripted = tools.length > 0 ? calls[answers.length] : undefined;
    const call = isIdle && idle < 30 ? { name: 'glob', input: { pattern: `${idle}.none` } } : scripted;
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(dialect.reply(call, `call_${idle}_${answers.length}`).map(event).join(''));
  });
  return { server, seen };
}
