// The files of a planned edit as a host has them: on the disk, and not in an editor.
import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { applyPatch } from 'diff';
import type { EditResult } from '../../../protocol/results.ts';

/** What a file may have that a plain read and write would lose. */
export type Convention = 'utf-16' | 'legacy-encoding' | 'mixed-endings';

/** Paths are absolute, and texts have `\n` endings. */
export interface FileChange {
  /** Missing for a new file. */
  readonly from?: string;
  /** Missing for a file that is removed. */
  readonly to?: string;
  readonly before: string;
  readonly after: string;
  readonly hasBom: boolean;
}

export function diskText(
  path: string,
): { text: string; hasBom: boolean; conventions: Convention[] } | undefined {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return undefined;
  const bytes = readFileSync(path);
  const raw = bytes.toString(bytes.toString('hex', 0, 2) === 'fffe' ? 'utf16le' : 'utf8');
  // Without a BOM, UTF-16 of plain letters is valid UTF-8, with a NUL beside each.
  const isUtf16 = /^(fffe|feff)/.test(bytes.toString('hex', 0, 2)) || raw.slice(0, 8).includes('\0');
  const has: Record<Convention, boolean> = {
    'utf-16': isUtf16,
    'legacy-encoding': !isUtf16 && !isUtf8(bytes),
    'mixed-endings': raw.includes('\r\n') && /(?<!\r)\n/.test(raw),
  };
  return {
    text: raw.replace(/^\ufeff/, '').replaceAll('\r\n', '\n'),
    hasBom: raw.startsWith('\ufeff'),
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
    // A name in quotes has escapes, and is not the path.
    if ([oldHeader, newHeader].some((header) => header.endsWith('"'))) return undefined;
    const [from, to] = [oldHeader, newHeader].map((header) =>
      header.endsWith(' /dev/null') ? undefined : resolve(root, header.slice('--- a/'.length)),
    );
    const old = from ? diskText(from) : { text: '', hasBom: false };
    if (!old) return undefined;
    const { text: before, hasBom } = old;
    const after = to ? applyPatch(before, hunks.join('\n'), { autoConvertLineEndings: false }) : '';
    if (after === false) return undefined;
    changes.push({ from, to, before, after, hasBom });
  }
  // A move is listed twice: at its new path, and as the removal of its old one.
  return changes.filter(({ from, to }) => to || !changes.some((other) => other.to && other.from === from));
}
