// Where a commit keeps its staged files and backups: on the file's own file system, since they are renamed into
// place, and out of the sight of git and other tools.
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { hasDefaultAcl } from './default-acl.ts';
import { statOf, succeeds } from './files.ts';
import { repositoryAround } from './git.ts';

/** Pairs of a scratch folder and a target folder that share a device, and yet a rename between them failed. */
const apart = new Set<string>();

/** Two mounts of one device, as in a container, are known only by a rename that fails. */
export function noteApart(scratchFolder: string, targetFolder: string): void {
  apart.add(`${scratchFolder}\0${targetFolder}`);
}

/** The scratch folders of one commit. */
export class ScratchFolders {
  /** The folders that the commit must make and remove, outermost first. */
  readonly made: string[] = [];
  private readonly byTarget = new Map<string, string>();

  constructor(
    private readonly journalFolder: string,
    private readonly id: string,
  ) {}

  /** For the files of a folder, which need not exist yet. */
  of(targetFolder: string): string {
    if (!this.byTarget.has(targetFolder)) this.byTarget.set(targetFolder, this.choose(targetFolder));
    return this.byTarget.get(targetFolder)!;
  }

  private choose(targetFolder: string): string {
    let existing = targetFolder;
    let stats: fs.Stats | undefined;
    while (!(stats = statOf(existing)) && dirname(existing) !== existing) existing = dirname(existing);
    const inherits = hasDefaultAcl(existing);
    const serves = (folder: string | undefined): folder is string =>
      !!folder && !inherits && statOf(folder)?.dev === stats?.dev && !apart.has(`${folder}\0${targetFolder}`);
    // On Windows, a file would keep the private access list of the folder that it was made in.
    if (process.platform !== 'win32' && serves(this.journalFolder)) return this.journalFolder;
    const git = writableGitFolder(existing);
    if (serves(git)) return git;
    // git passes over any entry named `.git`, whatever its ignore rules say.
    const beside = join(existing, `.stet-${this.id}-${this.made.length}.new`);
    this.made.push(beside, join(beside, '.git'));
    return join(beside, '.git');
  }
}

/** The repository's own folder, if this process can write there. */
function writableGitFolder(start: string): string | undefined {
  const folder = repositoryAround(start)?.gitFolder;
  if (!folder || !succeeds(() => fs.accessSync(folder, fs.constants.W_OK))) return undefined;
  return fs.existsSync(join(folder, 'HEAD')) ? folder : undefined;
}
