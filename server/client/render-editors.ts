// The answer to `stet/editors`, as text.
import type { EditorsResult, EditorState } from '../protocol/editors.ts';
import { renderNotes } from './render.ts';

export function renderEditors(result: EditorsResult): string {
  if (result.editors.length === 0) return 'No editor is connected.';
  return [...result.editors.flatMap(linesOf), renderNotes(result)].filter(Boolean).join('\n');
}

function linesOf({ name, path, version, cursor, selection, open, diagnostics }: EditorState): string[] {
  const file = path === undefined ? '' : `: ${path}${version ? ` version ${version}` : ''}`;
  const selected = selection?.text.replace(/\n$/, '').split('\n') ?? [];
  return [
    `${name}${file}${cursor ? `, cursor at line ${cursor.line}, column ${cursor.column}` : ''}`,
    selection ? 'Selected:' : '',
    ...selected.map((line, i) => `${selection!.lines[0] + i}\t${line}`),
    `Open: ${open.join(', ') || 'no files'}`,
    ...diagnostics.map(
      ({ path, lines, severity, message }) =>
        `${path}:${lines[0]}: ${severity}: ${message.replace(/\s*\n\s*/g, ' ')}`,
    ),
  ];
}
