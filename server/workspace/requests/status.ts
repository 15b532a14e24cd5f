// `stet/status`.
import type { StatusResult } from '../../protocol/results.ts';
import type { Parts } from '../parts.ts';

type StatusParts = Pick<Parts, 'root' | 'build' | 'clients' | 'documents' | 'counts' | 'watcher'>;

export function status({ root, build, clients, documents, counts, watcher }: StatusParts): StatusResult {
  return {
    pid: process.pid,
    root,
    build,
    clients: clients.size,
    clientNames: [...clients].map(({ name }) => name),
    documents: documents.size,
    memory: process.memoryUsage.rss(),
    edits: counts.edits,
    refusals: counts.refusals,
    notes: watcher.trouble ? [watcher.trouble] : [],
  };
}
