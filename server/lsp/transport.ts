// vscode-languageserver's reader and writer over a socket that may send anything, or stop reading.
import type { Duplex } from 'node:stream';
import {
  AbstractMessageReader,
  AbstractMessageWriter,
  ErrorCodes,
  type DataCallback,
  type Disposable,
  type Message,
} from 'vscode-languageserver';
// For its side effect alone: it gives the library Node's timers.
import 'vscode-languageserver/node';
import { frame, MAX_MESSAGE_BYTES, readFrames } from '../protocol/framing.ts';
import { REFUSED } from '../protocol/refusals.ts';

/** A client that leaves this much unread is disconnected. */
const MAX_UNREAD_BYTES = 2 * MAX_MESSAGE_BYTES;

export class SocketReader extends AbstractMessageReader {
  constructor(private readonly socket: Duplex) {
    super();
  }

  listen(callback: DataCallback): Disposable {
    const { socket } = this;
    const reject = (id: unknown, error: object): void =>
      void socket.write(frame({ jsonrpc: '2.0', id, error }));
    let shutDown = false;
    // After `shutdown`, LSP allows only `exit`, and answers to the server's own requests.
    const deliver = (message: { id?: unknown; method?: unknown }): void => {
      if (!shutDown || message.method === undefined || message.method === 'exit') {
        shutDown ||= message.method === 'shutdown';
        callback(message as Message);
      } else if (message.id !== undefined)
        reject(message.id, {
          code: ErrorCodes.InvalidRequest,
          message: 'This connection was shut down. Nothing was written.',
        });
    };
    const feed = readFrames({
      body(body) {
        let message: { id?: unknown; method?: unknown; params?: object } | null;
        try {
          message = JSON.parse(body.toString()) as typeof message;
        } catch (error) {
          return reject(null, {
            code: ErrorCodes.ParseError,
            message: `The message is not JSON: ${(error as Error).message}`,
          });
        }
        // The library reads `capabilities` unchecked, and a script may well leave it out.
        if (message?.method === 'initialize') message.params = { capabilities: {}, ...message.params };
        if (
          typeof message === 'object' &&
          message &&
          (typeof message.method === 'string' || 'result' in message || 'error' in message)
        )
          deliver(message);
        else
          reject(message?.id ?? null, {
            code: ErrorCodes.InvalidRequest,
            message: 'The message is no JSON-RPC request, notification or response.',
          });
      },
      oversized(start, size) {
        const message = `The message has ${size} bytes, and the limit is ${MAX_MESSAGE_BYTES}. Nothing was written. Send it in parts.`;
        reject(requestIdIn(start), {
          code: REFUSED,
          message,
          data: { reason: 'too-large' },
        });
      },
      broken(message) {
        reject(null, { code: ErrorCodes.ParseError, message });
        socket.end();
      },
    });
    socket.on('data', feed).on('close', () => this.fireClose());
    return { dispose: () => socket.off('data', feed) };
  }
}

/** The id in the first bytes of a message that is too large to parse, so that its sender gets an answer. */
function requestIdIn(start: Buffer): string | number | null {
  const id = /"id"\s*:\s*(\d+|"[\w-]*")/.exec(start.toString('latin1', 0, 200))?.[1];
  if (id === undefined) return null;
  return id.startsWith('"') ? id.slice(1, -1) : Number(id);
}

export class SocketWriter extends AbstractMessageWriter {
  constructor(private readonly socket: Duplex) {
    super();
  }

  /** Never waits for the client, so a slow reader holds up nobody. */
  async write(message: Message): Promise<void> {
    if (this.socket.writableLength > MAX_UNREAD_BYTES) this.socket.destroy();
    else if (this.socket.writable) this.socket.write(frame(message));
  }

  end(): void {
    this.socket.end();
  }
}
