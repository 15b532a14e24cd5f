import { join } from 'node:path';
import { bytesOf } from '../disk/files.ts';
import { addressOf, buildId, packageFile, stateFolder } from '../install/address.ts';
import { Grammars } from '../syntax/grammars.ts';
import { createWorkspace, type Workspace } from '../workspace/workspace.ts';

/** A root's workspace, with this package's grammars. Where the state folder is unusable, the runtime folder stands in. */
export function openWorkspace(root: string, beforeGrammar?: () => void): Workspace {
  const { folder, name } = addressOf(root);
  const grammars = new Grammars((path) => {
    if (path.endsWith('.wasm') && !path.endsWith('/tree-sitter.wasm')) beforeGrammar?.();
    return bytesOf(packageFile(path));
  });
  return createWorkspace({
    root,
    grammars,
    build: buildId(),
    stateFolders: [stateFolder(root), join(folder, `${name}.state`)],
  });
}
