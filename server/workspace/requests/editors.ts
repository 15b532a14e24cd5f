// `stet/editors`: where each person is, and what their editor shows them.
import { Refusal } from '../../operations/refusal.ts';
import type { ContextResult, EditorsResult, EditorState } from '../../protocol/editors.ts';
import { Lines } from '../../text/lines.ts';
import { counted } from '../../text/plural.ts';
import { shownPath, type Client } from '../access.ts';
import { FLUSH_MS } from '../editors/buffers.ts';
import type { Editor, Overlay } from '../editors/overlay.ts';
import { withTimeout } from '../jobs.ts';
import type { Parts } from '../parts.ts';

const MAX_OPEN = 50;
const MAX_DIAGNOSTICS = 30;
/** In characters. */
const SELECTION_LENGTH = 8000;
const MESSAGE_LENGTH = 400;
const SEVERITIES = ['error', 'warning', 'information', 'hint'];

type EditorsParts = Pick<Parts, 'root' | 'buffers' | 'documents' | 'shown'>;

/** What the answer is to say beside the editors. */
interface Remarks {
  readonly notes: string[];
  readonly omitted: string[];
}

export async function editors(parts: EditorsParts, client: Client): Promise<EditorsResult> {
  const { buffers } = parts;
  await buffers.roster.returning;
  const remarks: Remarks = { notes: [], omitted: [] };
  const asked = await Promise.all(
    buffers.roster.editors.map(async (editor) => {
      const context = await contextOf(editor, remarks);
      const overlays = buffers.heldBy(editor).sort((a, b) => b.used - a.used);
      return { editor, context, overlays };
    }),
  );
  asked.sort((a, b) => (b.overlays[0]?.used ?? 0) - (a.overlays[0]?.used ?? 0));
  const states: EditorState[] = [];
  for (const { editor, context, overlays } of asked) {
    const visible = overlays.filter(({ uri }) => !(client.resolve({ uri }) instanceof Refusal));
    const hidden = overlays.length - Math.min(visible.length, MAX_OPEN);
    if (hidden > 0) remarks.omitted.push(`${counted(hidden, 'file')} open in ${editor.name}.`);
    const current = visible.find(({ uri }) => uri === context.uri);
    states.push({
      name: editor.name,
      ...(current && (await placeIn(parts, current, context, remarks))),
      open: visible.slice(0, MAX_OPEN).map(({ real }) => shownPath(parts.root, real)),
      diagnostics: diagnosticsOf(parts.root, visible, context, remarks),
    });
  }
  const { notes, omitted } = remarks;
  return { editors: states, ...(notes.length > 0 && { notes }), omitted: omitted.join(' ') || undefined };
}

async function contextOf({ name, plugin }: Editor, { notes }: Remarks): Promise<ContextResult> {
  const context = plugin && (await withTimeout(FLUSH_MS, plugin.context()).catch(() => null));
  if (context) return context;
  const why = plugin && context === undefined ? 'is not answering' : 'has no plugin that tells them';
  notes.push(`The cursor, the selection and the diagnostics are unknown: ${name} ${why}.`);
  return {};
}

async function placeIn(
  { root, documents, shown }: EditorsParts,
  { real, text }: Overlay,
  { cursor, selection }: ContextResult,
  { omitted }: Remarks,
): Promise<Partial<EditorState>> {
  const state = await documents.load(real);
  // A buffer that is behind its file counts lines in a version that no edit can name.
  const document =
    state instanceof Refusal || state.document?.content.text !== text ? undefined : state.document;
  if (document) shown.show(real, document);
  const place = {
    path: shownPath(root, real),
    version: document?.content.version,
    cursor: cursor && { line: cursor.line + 1, column: cursor.character + 1 },
  };
  if (!selection) return place;
  const lines = document?.source.lines ?? new Lines(text);
  const span = { from: lines.offsetAt(selection.start), to: lines.offsetAt(selection.end) };
  const selected = text.slice(span.from, span.to);
  if (selected.length > SELECTION_LENGTH) omitted.push("The end of the selection's text: read its lines.");
  return {
    ...place,
    selection: {
      lines: lines.covering(span),
      range: lines.rangeOf(span),
      text: selected.slice(0, SELECTION_LENGTH).toWellFormed(),
    },
  };
}

/** Those of the present file come first, and then the most severe. */
function diagnosticsOf(
  root: string,
  visible: readonly Overlay[],
  context: ContextResult,
  { omitted }: Remarks,
): EditorState['diagnostics'] {
  const paths = new Map(visible.map(({ uri, real }) => [uri, shownPath(root, real)]));
  const all = (Array.isArray(context.diagnostics) ? context.diagnostics : [])
    .filter(({ uri }) => paths.has(uri))
    .sort(
      (a, b) =>
        Number(b.uri === context.uri) - Number(a.uri === context.uri) ||
        SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity),
    );
  if (all.length > MAX_DIAGNOSTICS)
    omitted.push(`${counted(all.length - MAX_DIAGNOSTICS, 'more diagnostic')}.`);
  return all.slice(0, MAX_DIAGNOSTICS).map(({ uri, lines, severity, message, source }) => ({
    path: paths.get(uri)!,
    lines: [lines[0] + 1, lines[1] + 1],
    severity,
    message:
      message.length > MESSAGE_LENGTH ? `${message.slice(0, MESSAGE_LENGTH).toWellFormed()}…` : message,
    source: source ?? undefined,
  }));
}
