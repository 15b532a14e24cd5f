// The files of a planned edit as a host has them: on the disk, and not in an editor.
import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { applyPatch } from 'diff';
import type { EditResult } from '../../../protocol/results.ts';

/** What a file may have that a plain read and write would lose. */
export type Convention = 'encoding' | 'crlf' | 'mixed-endings' | 'bom';

/** Paths are absolute, and texts have `\n` endings. */
export interface FileChange {
  /** Missing for a new file. */
  readonly from?: string;
  /** Missing for a file that is removed. */
  readonly to?: string;
  readonly before: string;
  readonly after: string;
}

export function diskText(path: string): { text: string; conventions: Convention[] } | undefined {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return undefined;
  const bytes = readFileSync(path);
  const raw = bytes.toString();
  const has: Record<Convention, boolean> = {
    // UTF-16 of plain letters is valid UTF-8, with a NUL after each.
    encoding: !isUtf8(bytes) || raw.slice(0, 8).includes('\0'),
    'mixed-endings': raw.includes('\r\n') && /(?<!\r)\n/.test(raw),
    crlf: raw.includes('\r\n'),
    bom: raw.startsWith('\ufeff'),
  };
  return {
    text: raw.replace(/^\ufeff/, '').replaceAll('\r\n', '\n'),
    conventions: (Object.keys(has) as Convention[]).filter((name) => has[name]),
  };
}

/** What a dry run would make of the files. Nothing if its diff is cut, or does not fit the disk's text. */
export function changesOf(root: string, { documents }: EditResult): FileChange[] | undefined {
  const changes: FileChange[] = [];
  for (const { diff } of documents) {
    if (!diff) continue;
    const [oldHeader = '', newHeader = '', ...hunks] = diff.split('\n');
    if (hunks.some((line) => !/^[-+ @\\]|^$/.test(line))) return undefined;
    const [from, to] = [oldHeader, newHeader].map((header) =>
      header.endsWith(' /dev/null') ? undefined : resolve(root, header.slice('--- a/'.length)),
    );
    const before = from ? diskText(from)?.text : '';
    if (before === undefined) return undefined;
    const after = to ? applyPatch(before, hunks.join('\n'), { autoConvertLineEndings: false }) : '';
    if (after === false) return undefined;
    changes.push({ from, to, before, after });
  }
  // A move is listed twice: at its new path, and as the removal of its old one.
  return changes.filter(({ from, to }) => to || !changes.some((other) => other.to && other.from === from));
}
