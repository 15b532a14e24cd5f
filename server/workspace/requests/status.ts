// `stet/status`.
import type { StatusResult } from '../../protocol/results.ts';
import { partialNotes } from '../history/recovered.ts';
import type { Parts } from '../parts.ts';

type StatusParts = Pick<
  Parts,
  'root' | 'build' | 'clients' | 'documents' | 'counts' | 'watcher' | 'roots' | 'history' | 'servers'
>;

export function status(parts: StatusParts): StatusResult {
  const { root, build, clients, documents, counts, watcher, roots, history } = parts;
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
    servers: parts.servers.status(),
    notes: [...partialNotes(roots.own, history), ...(watcher.trouble ? [watcher.trouble] : [])],
  };
}
