import { join } from 'node:path';
import { bytesOf } from '../disk/files.ts';
import { addressOf, buildId, packageFile, stateFolder } from '../install/address.ts';
import { parseLongDataWith } from '../syntax/data/tree.ts';
import { Grammars } from '../syntax/grammars.ts';
import { createWorkspace, type Workspace } from '../workspace/workspace.ts';
import { parseOnThread } from './data-threads.ts';
import { withoutOptimising } from './engine.ts';

/** A root's workspace, with this package's grammars. Where the state folder is unusable, the runtime folder stands in. */
export function openWorkspace(root: string): Workspace {
  const { folder, name } = addressOf(root);
  parseLongDataWith(parseOnThread);
  const grammars = new Grammars((path) => bytesOf(packageFile(path)), withoutOptimising);
  return createWorkspace({
    root,
    grammars,
    build: buildId(),
    stateFolderOf: stateFolder,
    stateFolders: [stateFolder(root), join(folder, `${name}.state`)],
  });
}
