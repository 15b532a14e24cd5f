// The tools of each workspace that a host has worked in.
import { realpathSync, statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { ConnectOptions } from '../client/connection/options.ts';
import { Stet } from '../client/stet.ts';
import { createTools, type Tools } from '../client/tools/index.ts';
import { objectOf } from '../client/tools/input/fields.ts';
import type { ToolResult } from '../client/tools/result.ts';
import { findRoot } from '../install/roots.ts';
import { placesOf, route, type Places } from './routing.ts';

/** Pi cuts the middle out of an answer over 20 KB. Codex and Gemini CLI do so at about twice that. */
const MAX_ANSWER_BYTES = 18_000;

export interface Call {
  readonly name: string;
  readonly input: unknown;
  readonly author: string;
  readonly signal: AbortSignal;
}

export class Workspaces {
  private readonly cwd: string;
  private readonly opened = new Map<string, { stet: Stet; tools: Tools }>();
  private places: Places;
  /** The root that the model was last told of. */
  private told: string | undefined;
  /** Where `undo` and `accept` go. */
  private lastEdited: string | undefined;

  constructor(private readonly options: ConnectOptions) {
    this.cwd = realpathSync.native(options.cwd ?? '.');
    const named = options.root && findRoot(this.cwd, options.root);
    this.places = named ? { roots: [named], bases: [named] } : placesOf([this.cwd], this.cwd);
    this.told = this.root;
  }

  /** The main workspace, if there is one. */
  get root(): string | undefined {
    return this.places.roots[0];
  }

  /** Takes the host's roots. With none on this machine, the folder that it started stet in stands. */
  follow(roots: readonly { uri: string }[]): void {
    const folders = roots.flatMap(({ uri }) => folderOf(uri) ?? []);
    this.places = placesOf(folders.length > 0 ? folders : [this.cwd], this.cwd);
  }

  async call({ name, input: given, author, signal }: Call): Promise<ToolResult> {
    const main = this.root;
    if (!main)
      throw new Error(
        'stet has no workspace: the host works in the home folder or at the top of the disk. A person can start the host in a project, or add --root DIR to "stet mcp".',
      );
    const writes = name === 'edit';
    const fallback = this.places.roots.find((root) => writes && root === this.lastEdited) ?? main;
    const { root, input } = route(this.places, objectOf(given), writes, fallback);
    if (writes) this.lastEdited = root;
    const result = await this.toolsOf(root, author).call(name, input, { signal });
    if (root === this.told) return result;
    this.told = root;
    return { ...result, text: `Paths in answers start at ${root} from here on.\n${result.text}` };
  }

  async close(): Promise<void> {
    await Promise.all([...this.opened.values()].map(({ stet }) => stet.close()));
  }

  private toolsOf(root: string, author: string): Tools {
    if (!this.opened.has(root)) {
      const stet = new Stet({ ...this.options, root, name: this.options.name ?? author });
      this.opened.set(root, { stet, tools: createTools(stet, { maxBytes: MAX_ANSWER_BYTES }) });
    }
    return this.opened.get(root)!.tools;
  }
}

/** Nothing for a root that is no folder here, as when the host runs on another machine. */
function folderOf(uri: string): string | undefined {
  try {
    const folder = realpathSync.native(fileURLToPath(uri));
    return statSync(folder).isDirectory() ? folder : undefined;
  } catch {
    return undefined;
  }
}
