// An editor's workspace may have several folders, and each root has a daemon of its own. Only that daemon's clients
// see a buffer that it is told of, so a message about a document goes to the root that holds it.
import { statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { findRoot, isWithin } from '../../install/roots.ts';

export interface FolderParams {
  rootUri?: string;
  rootPath?: string;
  workspaceFolders?: { uri: string }[];
}

/** Over ssh, a URI may name a host. */
function pathOf(uri: unknown): string | undefined {
  try {
    return fileURLToPath(uri as string);
  } catch {
    return undefined;
  }
}

/** Over ssh, the client's folder may not exist on this side. */
function isFolder(path: string | undefined): path is string {
  try {
    return !!path && statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** The folders that `initialize` names, in its order. */
export function clientFolders({ rootUri, rootPath, workspaceFolders }: FolderParams = {}): string[] {
  const listed = Array.isArray(workspaceFolders) ? workspaceFolders.map((folder) => folder?.uri) : [];
  const uris = listed.length > 0 ? listed : [rootUri];
  return uris.map((uri) => (String(uri).startsWith('file:') ? pathOf(uri) : rootPath)).filter(isFolder);
}

/** Gives the function that finds a document's root, for one that is in none but a later folder. */
export function laterRoots(folders: readonly string[]): (uri: unknown) => string | undefined {
  const rooted = folders.map((folder) => ({ folder, root: findRoot(folder) }));
  return (uri) => {
    const path = rooted.length > 1 ? pathOf(uri) : undefined;
    if (path === undefined) return undefined;
    const holder = rooted.find(({ folder, root }) => isWithin(folder, path) || isWithin(root, path));
    return holder?.root === rooted[0]!.root ? undefined : holder?.root;
  };
}
