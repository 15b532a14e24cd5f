// `stet mcp`: the library's four tools over MCP on stdio. It holds no editing logic and no state of its own.
import { PassThrough } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { CLIENT_INFO_META_KEY, Server, type Implementation, type Tool } from '@modelcontextprotocol/server';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import type { ConnectOptions } from '../client/connection/options.ts';
import { Stet } from '../client/stet.ts';
import { toolDefinitions } from '../client/tools/definitions.ts';
import { createTools, type Tools } from '../client/tools/index.ts';
import { findRoot, packageVersion } from '../install/address.ts';

/** The SDK ends the connection at a longer message, so this leaves it to the daemon to refuse large edits. */
const MAX_MESSAGE_BYTES = 256 * 1024 * 1024;

const listed = toolDefinitions.map((tool) =>
  tool.name === 'edit' ? tool : { ...tool, annotations: { readOnlyHint: true } },
) as Tool[];

/** Serves until stdin ends. */
export async function serveMcp(options: ConnectOptions = {}): Promise<void> {
  const root = findRoot(options.cwd ?? process.cwd(), options.root);
  const version = packageVersion();
  let stet: Stet | undefined;
  let tools: Tools | undefined;
  let lastCall: Promise<unknown> | undefined;

  // McpServer would hold arguments to the listed schemas, and the tools take more spellings than they list.
  const createServer = (): Server => {
    const server = new Server(
      { name: 'stet', version },
      {
        capabilities: { tools: {} },
        instructions: `Reads and edits files. Paths are absolute, or relative to ${root}`,
      },
    );
    server.setRequestHandler('tools/list', () => ({ tools: listed }));
    server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
      const envelope = mcpReq.envelope as Record<string, Implementation | undefined> | undefined;
      const client = envelope?.[CLIENT_INFO_META_KEY] ?? server.getClientVersion();
      stet ??= new Stet({ ...options, name: options.name ?? (client?.name || 'mcp') });
      tools ??= createTools(stet);
      const call = tools.call(params.name, params.arguments, { signal: mcpReq.signal });
      lastCall = call;
      const { text, isError } = await call;
      return { content: [{ type: 'text', text }], ...(isError && { isError }) };
    });
    return server;
  };

  const ended = new Promise((settle) => process.stdin.once('end', settle).once('close', settle));
  // The SDK drops unanswered calls when its input ends, so it is not told until they are answered.
  const input = process.stdin.pipe(new PassThrough(), { end: false });
  const connection = serveStdio(createServer, {
    transport: new StdioServerTransport(input, process.stdout, { maxBufferSize: MAX_MESSAGE_BYTES }),
    onerror: (error) => console.error(`stet mcp: ${error.message}`),
  });
  await ended;
  await nextTurn();
  await lastCall;
  await nextTurn();
  await connection.close();
  await stet?.close();
}
