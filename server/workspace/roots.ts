// The other roots that reach a file: a repository and its submodule, say, or a `--root` above or below this one.
// A folder is a root once it has a state folder, which a process makes before its first request.
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { BoundedMap } from '../text/bounded-map.ts';

export interface Root {
  readonly path: string;
  readonly stateFolder: string;
}

export class Roots {
  private readonly byPath = new BoundedMap<string, Root>(20_000);

  constructor(
    readonly own: Root,
    private readonly stateFolderOf: (root: string) => string,
  ) {}

  /** Any folder, as the root that it would be. */
  at(path: string): Root {
    if (!this.byPath.has(path)) this.byPath.set(path, { path, stateFolder: this.stateFolderOf(path) });
    return this.byPath.get(path)!;
  }

  /** The roots, other than this one, that hold any of these files. */
  holding(files: readonly string[]): Root[] {
    const folders = new Set<string>();
    for (const file of files)
      for (let folder = dirname(file); !folders.has(folder); folder = dirname(folder)) folders.add(folder);
    return [...folders]
      .map((folder) => this.at(folder))
      .filter(({ stateFolder }) => stateFolder !== this.own.stateFolder && existsSync(stateFolder));
  }
}
