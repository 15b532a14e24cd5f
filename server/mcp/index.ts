// `stet mcp`: the library's four tools over MCP on stdio. It holds no editing logic.
import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  inputRequired,
  inputResponse,
  Server,
  type CallToolResult,
  type ClientCapabilities,
  type Implementation,
  type Tool,
} from '@modelcontextprotocol/server';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import type { ConnectOptions } from '../client/connection/options.ts';
import { toolDefinitions } from '../client/tools/definitions.ts';
import { packageVersion } from '../install/package.ts';
import { answeringMalformed } from './malformed.ts';
import { Workspaces, type Call } from './workspaces.ts';

/** The SDK ends the connection at a longer message, so this leaves it to the daemon to refuse large edits. */
const MAX_MESSAGE_BYTES = 256 * 1024 * 1024;

const ROOTS_MS = 5000;

const listed = toolDefinitions.map((tool) => ({
  ...tool,
  ...(tool.name !== 'edit' && { annotations: { readOnlyHint: true } }),
  // Without it, Claude Code shows the model only the tool's name.
  _meta: { 'anthropic/alwaysLoad': true },
})) as Tool[];

/** A host that defers tools shows the model nothing else, so this says when to look them up. */
function instructions(root: string | undefined): string {
  return [
    'Structural reading and editing. Prefer it to the built-in tools to:',
    '- see one function, section or key of a large file (outline, then read by symbol);',
    '- replace or move a whole function, section, table cell or JSON/YAML/TOML key without quoting it;',
    '- rename, or change a code pattern, across many files in one call that lands whole or not at all;',
    '- edit a file that a person has open, or that is not plain UTF-8.',
    'An edit that breaks the syntax is refused. The answer shows the new lines, so no second read is needed.',
    `Paths are absolute${root ? `, or relative to ${root}` : '.'}`,
  ].join('\n');
}

/** Serves until stdin ends. */
export async function serveMcp(options: ConnectOptions = {}): Promise<void> {
  const version = packageVersion();
  const workspaces = new Workspaces(options);
  let lastCall: Promise<unknown> = Promise.resolve();

  // Calls run in the order that they came in, though the host's roots take a while to arrive.
  const inTurn = (call: Call, roots: Promise<{ uri: string }[] | undefined>): Promise<CallToolResult> => {
    const answer = lastCall
      .then(async () => {
        const current = await roots;
        if (current) workspaces.follow(current);
        return workspaces.call(call);
      })
      .catch((error: Error) => ({ text: error.message, isError: true }));
    lastCall = answer;
    return answer.then(({ text, isError }) => ({
      content: [{ type: 'text', text }],
      ...(isError && { isError }),
    }));
  };

  // McpServer would hold arguments to the listed schemas, and the tools take more spellings than they list.
  const createServer = (): Server => {
    const server = new Server(
      { name: 'stet', version },
      { capabilities: { tools: {} }, instructions: instructions(workspaces.root) },
    );
    server.setRequestHandler('tools/list', () => ({ tools: listed }));
    // The roots are asked for at each call, since a host may move without announcing it.
    server.setRequestHandler('tools/call', ({ params }, { mcpReq }) => {
      const envelope = (mcpReq.envelope ?? {}) as Record<string, unknown>;
      const client =
        (envelope[CLIENT_INFO_META_KEY] as Implementation | undefined) ?? server.getClientVersion();
      const call = {
        name: params.name,
        input: params.arguments,
        author: client?.name || 'mcp',
        signal: mcpReq.signal,
      };
      // From protocol 2026-07-28 on, each request brings its capabilities, and a server asks by answering.
      const declared = envelope[CLIENT_CAPABILITIES_META_KEY] as ClientCapabilities | undefined;
      const hasRoots = options.root === undefined && (declared ?? server.getClientCapabilities())?.roots;
      if (!hasRoots) return inTurn(call, Promise.resolve(undefined));
      if (!declared) {
        const listing = server.listRoots(undefined, { timeout: ROOTS_MS });
        return inTurn(
          call,
          listing.then(
            ({ roots }) => roots,
            () => undefined,
          ),
        );
      }
      if (!mcpReq.inputResponses)
        return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
      const response = inputResponse(mcpReq.inputResponses, 'roots');
      return inTurn(call, Promise.resolve(response.kind === 'roots' ? response.roots : undefined));
    });
    return server;
  };

  const ended = new Promise((settle) => process.stdin.once('end', settle).once('close', settle));
  // The SDK drops unanswered calls when its input ends, so it is not told until they are answered.
  const input = process.stdin.pipe(answeringMalformed(process.stdout, MAX_MESSAGE_BYTES), { end: false });
  const connection = serveStdio(createServer, {
    transport: new StdioServerTransport(input, process.stdout, { maxBufferSize: MAX_MESSAGE_BYTES }),
    onerror: (error) => console.error(`stet mcp: ${error.message}`),
  });
  await ended;
  await nextTurn();
  await lastCall;
  await nextTurn();
  await connection.close();
  await workspaces.close();
}
