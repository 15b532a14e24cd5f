import { join } from 'node:path';
import { bytesOf } from '../disk/files.ts';
import { addressOf } from '../install/address.ts';
import { settingsFolder, stateFolder } from '../install/folders.ts';
import { buildId, packageFile } from '../install/package.ts';
import { usableStateFolder } from '../install/sandbox.ts';
import { isTrusted } from '../install/trust.ts';
import { borrowBuffers } from '../lsp/borrow.ts';
import { parseLongDataWith } from '../syntax/data/tree.ts';
import { Grammars } from '../syntax/grammars.ts';
import { createWorkspace, type Workspace } from '../workspace/workspace.ts';
import { parseOnThread } from './data-threads.ts';
import { withoutOptimising } from './engine.ts';
import { mergeOnThread } from './merge-thread.ts';

/** A root's workspace, with this package's grammars. */
export function openWorkspace(root: string, { isDaemon }: { isDaemon: boolean }): Workspace {
  parseLongDataWith(parseOnThread);
  const grammars = new Grammars((path) => bytesOf(packageFile(path)), withoutOptimising);
  const workspace = createWorkspace({
    root,
    isDaemon,
    grammars,
    mergeElsewhere: mergeOnThread,
    build: buildId(),
    serverSettings: {
      shippedFile: packageFile('grammars/servers.json'),
      ownFile: join(settingsFolder(), 'settings.json'),
      isTrusted: () => isTrusted(root),
    },
    stateFolderOf: stateFolder,
    stateFolder: usableStateFolder(root),
  });
  borrowBuffers(workspace, (other) => addressOf(other).socket);
  return workspace;
}
