// The commands that send requests: each sends its fields, and prints the answer.
import { StetError } from '../client/error.ts';
import {
  renderNotes,
  renderChange,
  renderChanges,
  renderEdit,
  renderHistory,
  renderMatches,
  renderOutline,
  renderRead,
} from '../client/render.ts';
import { renderEditors } from '../client/render-editors.ts';
import { renderDiagnostics, renderServer } from '../client/render-checks.ts';
import type { Stet } from '../client/stet.ts';
import { rewordedDocuments, rewording, withMessage } from '../client/wording.ts';
import { grantTrust, revokeTrust } from '../install/trust.ts';
import { field, replacePhrase } from '../protocol/message.ts';
import type { Method, Params, Results } from '../protocol/requests.ts';
import type { EditResult, Partly, ReadResult, StatusResult } from '../protocol/results.ts';
import { isFields, parseJson, type Fields } from './fields.ts';
import { tableActions, transaction } from './flags.ts';
import type { Folder } from './folder.ts';
import { readText } from './input.ts';
import { editParams, withWildcard } from './params.ts';
import { print, printJson, printRaw, showProgress } from './terminal.ts';
import { UsageError } from './usage.ts';
import { cliVocabulary } from './vocabulary.ts';

export interface Session {
  readonly stet: Stet;
  readonly folder: Folder;
  readonly json: boolean;
  /** From the first call on, Ctrl-C aborts this signal instead of ending the process. */
  interruption(): AbortSignal;
}

/** Gives `false` when nothing was found. */
type Handler = (fields: Fields, session: Session) => Promise<boolean | void>;

/** Bare text has no room to say that it was cut short, so it never is. */
const WHOLE = 2 ** 30;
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
    const result = await send(
      session,
      'stet/read',
      withWildcard(raw ? { budget: WHOLE, ...fields } : fields),
    );
    if (raw && !session.json) await showBare(result, result.text);
    else
      await show(session, result, (part) =>
        renderRead({ ...folder.showing(part), matches: part.matches?.map((match) => folder.showing(match)) }),
      );
    return result.matches?.length !== 0;
  },

  async locate(fields, session) {
    const { folder } = session;
    const result = await send(session, 'stet/locate', withWildcard(orHere(fields, folder)));
    const text = (found: typeof result): string =>
      renderMatches({
        ...found,
        matches: found.matches.map((match) => folder.showing(match)),
        files: found.files?.map((file) => folder.showing(file)),
      });
    await show(session, result, text, result.total > 0 ? process.stdout : process.stderr);
    return result.total > 0;
  },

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

  async table(fields, session) {
    if ('accept' in fields) return edit(fields, session);
    if (!('path' in fields || 'uri' in fields)) throw new UsageError('PATH is missing.');
    const writes = [...tableActions, ...transaction, { field: 'from' }].some(({ field }) => field in fields);
    if (writes) return edit({ table: '', ...fields }, session);
    const result = await send(session, 'stet/read', { table: '', budget: WHOLE, ...fields });
    await (session.json ? printJson(result) : showBare(result, `${tableText(result, 'column' in fields)}\n`));
    return result.matches?.length !== 0;
  },

  async undo(fields, session) {
    await write(session, 'stet/undo', fields);
  },

  /** It succeeds only if the files were checked and have no error. */
  async diagnostics(fields, session) {
    const result = await send(
      session,
      'stet/diagnostics',
      'since' in fields ? fields : orHere(fields, session.folder),
    );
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

async function edit(fields: Fields, session: Session): Promise<void> {
  await write(session, 'stet/edit', editParams(fields));
}

/** The `requestId` is made here, so that it can be named when only a repeat under it is safe. */
async function write(session: Session, method: 'stet/edit' | 'stet/undo', fields: Fields): Promise<void> {
  const requestId = fields.requestId ?? `${Date.now().toString(36)}-${Math.random().toString(36).slice(2)}`;
  const result = await send(session, method, { ...fields, requestId }).catch((error: unknown) => {
    if (!(error instanceof StetError) || error.reason !== 'outcome-unknown') throw error;
    throw withMessage(error, (message) =>
      replacePhrase(message, 'sameRequest', field('requestId', requestId)),
    );
  });
  await showEdit(session, result);
}

function send<M extends Method>(
  { stet, folder, interruption }: Session,
  method: M,
  fields: Fields,
): Promise<Results[M]> {
  return stet.request(method, folder.sent(fields) as Params<M>, {
    signal: interruption(),
    onProgress: showProgress,
  });
}

/** With no file named, a search covers the working folder. */
/** A search starts at the working folder, except one for `uses`, which is worth little unless it is whole. */
function orHere(fields: Fields, folder: Folder): Fields {
  const named = ['path', 'uri', 'glob', 'uses'].some((field) => field in fields);
  return named || !folder.isInRoot ? fields : { ...fields, path: '.' };
}

function show<T extends Partly>(
  { json }: Session,
  result: T,
  render: (result: T) => string,
  stream?: NodeJS.WriteStream,
): Promise<boolean> {
  if (json) return printJson(result);
  return print(render({ ...result, omitted: omittedOf(result) }), stream);
}

function omittedOf(result: Partly): string | undefined {
  return result.omitted && rewording(result, cliVocabulary({}))(result.omitted);
}

async function showBare(result: ReadResult, text: string): Promise<void> {
  await printRaw(text);
  await print(renderNotes({ notes: result.notes, omitted: omittedOf(result) }), process.stderr);
}

async function showEdit(session: Session, result: EditResult): Promise<void> {
  const { folder } = session;
  const documents = rewordedDocuments(result, { path: (path) => folder.shown(path) });
  const typecheck = result.typecheck && {
    ...result.typecheck,
    added: result.typecheck.added.map((each) => folder.showing(each)),
  };
  await show(session, result, (edited) =>
    renderEdit({ ...edited, typecheck, documents: documents.map((each) => folder.showing(each)) }),
  );
}

/** A table or a row as Markdown; a cell or a column as values, one on each line. */
function tableText({ value, text, rows = [] }: ReadResult, byColumn: boolean): string {
  if (!byColumn || rows.length === 0) return text.replace(/\n$/, '');
  return typeof value === 'string' ? value : rows.flatMap((row) => Object.values(row)).join('\n');
}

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
