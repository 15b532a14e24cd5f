import { bytesOf } from '../disk/files.ts';
import { buildId, packageFile, stateFolder, usableStateFolder } from '../install/address.ts';
import { parseLongDataWith } from '../syntax/data/tree.ts';
import { Grammars } from '../syntax/grammars.ts';
import { createWorkspace, type Workspace } from '../workspace/workspace.ts';
import { parseOnThread } from './data-threads.ts';
import { withoutOptimising } from './engine.ts';

/** A root's workspace, with this package's grammars. */
export function openWorkspace(root: string): Workspace {
  parseLongDataWith(parseOnThread);
  const grammars = new Grammars((path) => bytesOf(packageFile(path)), withoutOptimising);
  return createWorkspace({
    root,
    grammars,
    build: buildId(),
    stateFolderOf: stateFolder,
    stateFolders: [usableStateFolder(root)],
  });
}
