import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type * as EditorConfig from 'editorconfig';
import type { Ending } from '../text/content.ts';
import { bytesOf, lstatOf, pathBelow } from './files.ts';

/** What `.editorconfig` asks of a file. */
export interface Settings {
  readonly charset?: string;
  readonly ending?: Ending;
  /** One level of indentation. */
  readonly indent?: string;
  /** Whether the last line is to have an ending. */
  readonly finalNewline?: boolean;
}

const endings: Record<string, Ending> = { lf: '\n', crlf: '\r\n', cr: '\r' };

/** Reads the `.editorconfig` files from a file's folder up to the root, and none above it. */
export class EditorConfigs {
  private readonly folders = new Map<string, { checked: number; files: EditorConfig.ECFile[] }>();
  private readonly parsed = new Map<string, EditorConfig.ProcessedFileConfig>();

  constructor(private readonly root: string) {}

  /** `maxAge` says for how many milliseconds a cached `.editorconfig` may be used. */
  settingsFor(path: string, maxAge = 0): Settings {
    const files = this.filesAt(dirname(path), performance.now() - maxAge);
    if (files.length === 0) return {};
    try {
      // Loaded only where a workspace has such a file, as it compiles a wasm parser.
      const library = createRequire(import.meta.url)('editorconfig') as typeof EditorConfig;
      const { charset, end_of_line, indent_style, indent_size, insert_final_newline } =
        library.parseFromFilesSync(path, files, {
          root: this.root,
          cache: this.parsed,
        });
      const spaces =
        typeof indent_size === 'number' && indent_size >= 1 && indent_size <= 16 ? indent_size : 4;
      const indents = new Map([
        ['tab', '\t'],
        ['space', ' '.repeat(spaces)],
      ]);
      return {
        charset: typeof charset === 'string' ? charset : undefined,
        ending: endings[String(end_of_line)],
        indent: indents.get(String(indent_style)),
        finalNewline: insert_final_newline === true,
      };
    } catch {
      // As in editors, a file that does not parse sets nothing.
      return {};
    }
  }

  private filesAt(folder: string, since: number): EditorConfig.ECFile[] {
    const known = this.folders.get(folder);
    if (known && known.checked > since) return known.files;
    const below = pathBelow(this.root, folder);
    if (below === undefined) return [];
    const name = join(folder, '.editorconfig');
    const contents = lstatOf(name)?.isFile() ? bytesOf(name) : undefined;
    const before = known?.files.find((file) => file.name === name)?.contents;
    if (!(before && contents?.equals(before))) this.parsed.delete(name);
    const files = [
      ...(contents ? [{ name, contents }] : []),
      ...(below ? this.filesAt(dirname(folder), since) : []),
    ];
    // What it took from the folder above may be older than its own reading.
    const checked = below ? this.folders.get(dirname(folder))!.checked : performance.now();
    this.folders.set(folder, { checked, files });
    return files;
  }
}
