// A journal is kept under its root's path. So that a root which is renamed after a crash still finds it, it has a
// second name, after the root's inode, in a folder that all roots share.
import fs from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { unlessForbidden, writeNew } from './durable.ts';
import { inFolder, namesIn, pathBelow, statOf } from './files.ts';
import { readJournal, type Journal } from './journal.ts';
import { lock } from './lock.ts';

const aliasFolder = (journalFolder: string): string => join(journalFolder, '..', '..', 'commits');

function inodeOf(root: string): string | undefined {
  const stats = statOf(root);
  return stats && `${stats.dev}-${stats.ino}-`;
}

/** What a journal holds to be found again. */
export function originOf(root: string, journalPath: string): NonNullable<Journal['origin']> {
  const alias = join(aliasFolder(dirname(journalPath)), `${inodeOf(root)}${basename(journalPath)}`);
  return { root, journal: journalPath, alias };
}

export function linkAlias({ journal, alias }: NonNullable<Journal['origin']>): void {
  unlessForbidden(() => inFolder(dirname(alias), () => fs.linkSync(journal, alias)));
}

/** Moves here the journals that this root left under an earlier path, with their paths put right. */
export async function adoptJournals(root: string, journalFolder: string): Promise<void> {
  const folder = aliasFolder(journalFolder);
  const inode = inodeOf(root);
  for (const alias of namesIn(folder).filter((name) => inode && name.startsWith(inode))) {
    const journal = readJournal(join(folder, alias));
    const origin = journal?.origin;
    if (!origin || inodeOf(origin.root) === inode) continue;
    const release = await lock(join(origin.journal, '..', '..', 'lock'));
    try {
      const moved = JSON.stringify({ ...journal, origin: undefined }, (_key, value: unknown) => {
        const isInside = typeof value === 'string' && value.startsWith(origin.root + sep);
        return isInside ? join(root, pathBelow(origin.root, value)!) : value;
      });
      const path = join(journalFolder, basename(origin.journal));
      if (statOf(origin.journal) && !statOf(path)) writeNew(path, Buffer.from(moved), { mode: 0o600 });
      for (const old of [origin.journal, origin.alias]) fs.rmSync(old, { force: true });
    } finally {
      release();
    }
  }
}
