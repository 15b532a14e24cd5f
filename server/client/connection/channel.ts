// JSON-RPC over one connection, from the client's side.
import type { Duplex } from 'node:stream';
import { withoutCatalog, type Catalog } from '../../protocol/catalog.ts';
import { isTooDeep, TOO_DEEP } from '../../protocol/depth.ts';
import { frame, readFrames } from '../../protocol/framing.ts';
import { INVALID_PARAMS, type RefusalData } from '../../protocol/refusals.ts';
import { StetError } from '../error.ts';
import { keepCatalog } from '../wording.ts';

/** The connection ended before the answer came. */
export class Disconnected extends Error {}

interface Incoming {
  id?: number | string | null;
  method?: string;
  params?: unknown;
  result?: Catalog | null;
  error?: { code: number; message: string; data?: Partial<RefusalData> & Catalog };
}

/** Invalid params have no data, apart from their catalog. */
function errorOf({ message, code, data }: NonNullable<Incoming['error']>): StetError {
  const refusal = data?.reason && (withoutCatalog(data) as RefusalData);
  return keepCatalog(new StetError(message, code, refusal), data?.messageParts);
}

export class Channel {
  /** Settles when the connection has ended. */
  readonly closed: Promise<void>;
  private readonly pending = new Map<
    unknown,
    { resolve(result: unknown): void; reject(error: Error): void }
  >();
  private lastId = 0;
  private holds = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly stream: Duplex & { unref?(): void },
    private readonly onNotification: (method: string, params: unknown) => void,
  ) {
    const fail = (): void => void stream.destroy();
    stream.on(
      'data',
      readFrames(
        {
          body: (body) => this.receive(JSON.parse(body.toString()) as Incoming),
          oversized: fail,
          broken: fail,
        },
        Infinity,
      ),
    );
    stream.on('error', fail).unref?.();
    this.closed = new Promise((settle) => {
      stream.once('close', () => {
        for (const { reject } of this.pending.values())
          reject(new Disconnected('The connection to the daemon was lost.'));
        clearInterval(this.timer);
        settle();
      });
    });
  }

  get isOpen(): boolean {
    return this.stream.writable;
  }

  async request(method: string, params: unknown, signal?: AbortSignal): Promise<unknown> {
    signal?.throwIfAborted();
    if (!this.isOpen) throw new Disconnected('The connection to the daemon was lost.');
    if (isTooDeep(params)) throw new StetError(TOO_DEEP, INVALID_PARAMS);
    const id = ++this.lastId;
    const cancel = (): void => this.notify('$/cancelRequest', { id });
    const release = this.hold();
    signal?.addEventListener('abort', cancel);
    try {
      return await new Promise((resolve, reject) => {
        this.pending.set(id, { resolve, reject });
        this.stream.write(frame({ jsonrpc: '2.0', id, method, params }));
      });
    } finally {
      this.pending.delete(id);
      signal?.removeEventListener('abort', cancel);
      release();
    }
  }

  notify(method: string, params: unknown): void {
    if (this.isOpen) this.stream.write(frame({ jsonrpc: '2.0', method, params }));
  }

  /** An idle connection lets its process exit. This keeps it alive, and returns a function that releases it. */
  hold(): () => void {
    if (this.holds++ === 0) this.timer = setInterval(() => {}, 2 ** 30);
    return () => void (--this.holds === 0 && clearInterval(this.timer));
  }

  close(): void {
    this.stream.destroy();
  }

  private receive({ id, method, params, result, error }: Incoming): void {
    if (method === undefined) {
      if (error) this.pending.get(id)?.reject(errorOf(error));
      else this.pending.get(id)?.resolve(result && keepCatalog(withoutCatalog(result), result.messageParts));
    } else if (id === undefined) this.onNotification(method, params);
    else
      this.stream.write(
        frame({
          jsonrpc: '2.0',
          id,
          error: { code: -32601, message: `This client does not serve ${method}.` },
        }),
      );
  }
}
