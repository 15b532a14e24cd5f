// The commands that send requests: each sends its fields, and prints the answer.
import {
  renderNotes,
  renderChange,
  renderChanges,
  renderHistory,
  renderOutline,
  renderRead,
} from '../client/render.ts';
import { renderEditors } from '../client/render-editors.ts';
import { renderDiagnostics, renderServer } from '../client/render-checks.ts';
import { grantTrust, revokeTrust } from '../install/trust.ts';
import type { StatusResult } from '../protocol/results.ts';
import { edit, undo } from './edit.ts';
import { isFields, parseJson } from './fields.ts';
import { get } from './get.ts';
import { readText } from './input.ts';
import { locate } from './locate.ts';
import { withWildcard } from './params.ts';
import { hasTarget, orHere, withFiles } from './paths.ts';
import { send, show, showBare, WHOLE, type Handler } from './session.ts';
import { table } from './table.ts';
import { print, printJson } from './terminal.ts';
import { UsageError } from './usage.ts';

const WATCH_MS = 60_000;

export const handlers = {
  async outline(fields, session) {
    const { folder } = session;
    const result = await send(session, 'stet/outline', orHere(fields, folder));
    await show(session, result, (map) =>
      renderOutline(
        'documents' in map
          ? {
              ...map,
              folders: map.folders?.map((each) => folder.showing(each)),
              documents: map.documents.map((each) => folder.showing(each)),
            }
          : folder.showing(map),
      ),
    );
  },

  async read({ raw, ...fields }, session) {
    if (!['path', 'uri', 'symbol'].some((field) => field in fields)) throw new UsageError('PATH is missing.');
    const { folder } = session;
    const isWhole = raw || hasTarget(fields) || 'since' in fields;
    const defaults = isWhole ? { budget: WHOLE } : { decode: !session.json };
    const result = await send(session, 'stet/read', withWildcard({ ...defaults, ...fields }));
    if (raw && !session.json) await showBare(session, result, result.text);
    else
      await show(session, result, (part) =>
        renderRead({ ...folder.showing(part), matches: part.matches?.map((match) => folder.showing(match)) }),
      );
    return result.matches?.length !== 0;
  },

  get,
  locate,
  edit,

  async patch(fields, session) {
    if ('patch' in fields || 'accept' in fields) return edit(fields, session);
    if (process.stdin.isTTY) throw new UsageError('Pipe the patch in, or name it with --patch-file.');
    const patch = await readText('-');
    if (!patch && fields.path !== undefined)
      throw new UsageError(
        'Standard input is empty. PATH is the file to change: name the patch with --patch-file.',
      );
    return edit({ ...fields, patch }, session);
  },

  table,
  undo,

  /** It succeeds only if the files were checked and have no error. */
  async diagnostics(fields, session) {
    const files = withFiles(fields, session.folder, false);
    const params = 'since' in fields ? files : orHere(files, session.folder);
    const result = await send(session, 'stet/diagnostics', { limit: WHOLE, ...params });
    await show(session, result, (found) =>
      renderDiagnostics({
        ...found,
        diagnostics: found.diagnostics.map((each) => session.folder.showing(each)),
      }),
    );
    return result.state === 'checked' && result.diagnostics.every(({ severity }) => severity !== 'error');
  },

  /** This is no request, so that no client of the daemon can grant it. */
  async trust({ revoke }, { stet: { root }, json }) {
    if (revoke) revokeTrust(root);
    else grantTrust(root);
    const said = revoke ? `No language server will run in ${root}.` : `Language servers may run in ${root}.`;
    await (json ? printJson({ root, trusted: !revoke }) : print(said));
  },

  async history(fields, session) {
    await show(session, await send(session, 'stet/history', fields), (result) =>
      renderHistory({
        ...result,
        transactions: result.transactions.map((each) => ({
          ...each,
          files: each.files.map((path) => session.folder.shown(path)),
        })),
      }),
    );
  },

  async changes(fields, session) {
    await show(session, await send(session, 'stet/changes', fields), (result) =>
      renderChanges({ ...result, changes: result.changes.map((change) => session.folder.showing(change)) }),
    );
  },

  async watch(fields, { stet, folder, json }) {
    // Ctrl-C is how a watch is meant to end.
    process.once('SIGINT', () => process.exit(0));
    let result = await stet.changes(fields);
    await print(`Watching ${stet.root}. Ctrl-C stops.`, process.stderr);
    for (let reported = ''; ; result = await stet.changes({ cursor: result.cursor, waitMs: WATCH_MS })) {
      const trouble = renderNotes({ notes: result.reset ? ['Some changes were missed.'] : result.notes });
      if (trouble !== reported) await print(trouble, process.stderr);
      reported = trouble;
      for (const change of result.changes) {
        const time = new Date().toTimeString().slice(0, 8);
        const isOpen = json ? printJson(change) : print(`${time} ${renderChange(folder.showing(change))}`);
        if (!(await isOpen)) return;
      }
    }
  },

  async editors(fields, session) {
    const { folder } = session;
    await show(session, await send(session, 'stet/editors', fields), (result) =>
      renderEditors({
        ...result,
        editors: result.editors.map((editor) => ({
          ...editor,
          path: editor.path && folder.shown(editor.path),
          open: editor.open.map((path) => folder.shown(path)),
          diagnostics: editor.diagnostics.map((each) => folder.showing(each)),
        })),
      }),
    );
  },

  async status(fields, session) {
    const result = await send(session, 'stet/status', fields);
    await (session.json ? printJson(result) : print(statusText(result)));
  },

  async stop(_fields, { stet, json }) {
    const pid = await stet.stopDaemon();
    await (json
      ? printJson({ pid: pid ?? null })
      : print(pid ? `Stopped the daemon, process ${pid}.` : 'No daemon is running.'));
  },

  async call({ method }, session) {
    const text = process.stdin.isTTY ? '' : await readText('-');
    const params = text.trim() ? parseJson(text, 'The params') : {};
    if (!isFields(params))
      throw new UsageError('The params must be a JSON object, such as {"path": "a.ts"}.');
    const name = String(method).includes('/') ? String(method) : `stet/${String(method)}`;
    await printJson(await session.stet.request(name, params, { signal: session.interruption() }));
  },
} satisfies Record<string, Handler>;

function statusText(status: StatusResult): string {
  const counts = (byName: Record<string, number>): string =>
    Object.entries(byName)
      .map(([name, count]) => `${count} ${name}`)
      .join(', ') || 'none';
  const rows = {
    root: status.root,
    pid: status.pid,
    build: status.build,
    clients: `${status.clients} (${status.clientNames.join(', ')})`,
    documents: status.documents,
    memory: `${Math.round(status.memory / 2 ** 20)} MB`,
    edits: counts(status.edits),
    refusals: counts(status.refusals),
    ...(status.servers.length > 0 && { servers: status.servers.map(renderServer).join('; ') }),
  };
  return [...Object.entries(rows).map(([name, value]) => `${name.padEnd(10)} ${value}`), renderNotes(status)]
    .join('\n')
    .trimEnd();
}
