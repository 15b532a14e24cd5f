// The diffs of a dry run: to read, or for `git apply`.
import { quotedName } from '../../operations/patch/paths.ts';
import { CHARACTERS_PER_TOKEN } from '../../protocol/budget.ts';
import { filePath, render, say, type Message } from '../../protocol/message.ts';
import type { ChangeSet } from '../../text/changes.ts';
import { Lines } from '../../text/lines.ts';
import { lineChanges, unifiedDiff } from '../../text/unified.ts';
import type { Document } from '../document.ts';
import type { Draft } from './drafts.ts';

/** In characters, for all the diffs together. */
const DEFAULT_BUDGET = 100_000;

export interface DiffOptions {
  /** In tokens. */
  readonly budget?: number;
  readonly gitDiff?: boolean;
}

type Compared = readonly [Lines, Lines, ChangeSet];

export function diffsOf(drafts: readonly Draft[], { budget, gitDiff = false }: DiffOptions): Message[] {
  let left = budget === undefined ? DEFAULT_BUDGET : budget * CHARACTERS_PER_TOKEN;
  // git would take the plain header of one file for the rest of the git header before it, so all have one or none.
  const gitHeaders = gitDiff && drafts.some(needsGitHeader);
  return drafts.map((draft) => {
    const old = oldOf(draft);
    if (!old && !draft.document) return '';
    const { diff } = unifiedDiff(...comparedOf(draft, gitDiff), { context: 3, budget: left });
    if (!diff && old && draft.document && !draft.movedFrom) return '';
    const hunks = diff && `${diff}\n`;
    const message = gitHeaders ? withGitHeader(draft, hunks) : say`${plainHeader(draft)}${hunks}`;
    left -= render(message).length;
    return message;
  });
}

function oldOf({ movedFrom, base, before }: Draft): Document | undefined {
  return movedFrom ? base : before.document;
}

function comparedOf(draft: Draft, gitDiff: boolean): Compared {
  const { document, base, changes } = draft;
  const old = oldOf(draft);
  const like = (document ?? old)!.source;
  const from = old?.source ?? like.withText('');
  const to = document?.source ?? like.withText('');
  const made = document && base ? changes : replacing(from.lines, to.lines);
  const plain: Compared = [from.lines, to.lines, made];
  return gitDiff ? asSaved(plain, old, document) : plain;
}

function replacing(before: Lines, after: Lines): ChangeSet {
  return [{ from: 0, to: before.text.length, insert: after.text }];
}

/** The same changes, in texts that have their own line endings and BOM. */
function asSaved([before, after, changes]: Compared, old?: Document, fresh?: Document): Compared {
  const savedLines = (document: Document | undefined): Lines =>
    new Lines(document ? `${document.content.conventions.bom ? '\ufeff' : ''}${document.content.raw}` : '');
  const from = savedLines(old);
  const to = savedLines(fresh);
  if (from.text === to.text) return [from, to, []];
  // To git, a file with only CR endings is one line. And a BOM is part of the first line, whichever that becomes.
  const movesBom = from.text.startsWith('\ufeff') && changes[0]?.from === 0;
  if (from.count !== before.count || to.count !== after.count || movesBom)
    return [from, to, replacing(from, to)];
  const inLines = lineChanges(before, after, changes).map(({ old: [first, end], fresh: [start, stop] }) => ({
    from: from.start(first),
    to: from.start(end),
    insert: to.text.slice(to.start(start), to.start(stop)),
  }));
  return [from, to, inLines];
}

/** A plain diff cannot move a file, nor create or delete an empty one. */
function needsGitHeader(draft: Draft): boolean {
  const sides = [oldOf(draft), draft.document].filter((side) => side !== undefined);
  return draft.movedFrom !== undefined || (sides.length === 1 && sides[0]!.content.raw === '');
}

function plainHeader(draft: Draft, nameOf = headerName): Message {
  const oldName = oldOf(draft) && nameOf('a/', (draft.movedFrom ?? draft).place.path);
  const newName = draft.document && nameOf('b/', draft.place.path);
  return say`--- ${oldName ?? '/dev/null'}\n+++ ${newName ?? '/dev/null'}\n`;
}

function headerName(prefix: string, path: string): Message {
  return quotedName(prefix + path) ?? say`${prefix}${filePath(path)}`;
}

/** Its paths start at the root wherever the client stands, as git's do. */
function withGitHeader(draft: Draft, hunks: string): Message {
  const fromRoot = (prefix: string, path: string): string => quotedName(prefix + path) ?? prefix + path;
  const { path } = draft.place;
  const oldPath = (draft.movedFrom ?? draft).place.path;
  const lines = [
    `diff --git ${fromRoot('a/', oldPath)} ${fromRoot('b/', path)}\n`,
    oldPath !== path && `rename from ${fromRoot('', oldPath)}\nrename to ${fromRoot('', path)}\n`,
    !oldOf(draft) && 'new file mode 100644\n',
    !draft.document && 'deleted file mode 100644\n',
  ];
  return say`${lines.filter(Boolean).join('')}${hunks && plainHeader(draft, fromRoot)}${hunks}`;
}
