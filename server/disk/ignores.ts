// Ignore rules, as git reads them.
import { createHash } from 'node:crypto';
import { dirname, join, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { withoutBom } from '../text/bom.ts';
import { isScratch, lstatOf, pathBelow } from './files.ts';
import { textOf, unlessUnreadable } from './readable.ts';
import { repositoryAround, repositoryAt, settingsOf, trackedAt, type Repository } from './git.ts';

/** The patterns of one file, and the folder that they start at. */
interface Level {
  readonly folder: string;
  readonly patterns: Ignore;
}

/** The rules that hold for the entries of one folder. */
export class Rules {
  private constructor(
    /** Equal for equal rules. */
    readonly key: string,
    readonly repository: Repository | undefined,
    private readonly ignoreCase: boolean,
    /** The one that outranks the others comes first. */
    private readonly levels: readonly Level[],
  ) {}

  /** The rules in a folder that was asked for. No file of rules holds there if it would leave the folder out. */
  static at(root: string, start: string): Rules {
    const repository = repositoryAround(start);
    const outside = pathBelow(root, start) === undefined ? start : root;
    const top = repository?.top ?? outside;
    let rules = repository ? Rules.of(repository) : new Rules('', undefined, false, []);
    let folder = top;
    rules = rules.withOwnFile(folder);
    for (const name of pathBelow(top, start)!.split('/').filter(Boolean)) {
      folder = join(folder, name);
      const outer = rules.verdictOn(folder, true)
        ? rules.withoutLevelsAgainst(folder)
        : rules.entering(folder);
      rules = outer.withOwnFile(folder);
    }
    return rules;
  }

  private static of(repository: Repository): Rules {
    const { excludesFile, ignoreCase } = settingsOf(repository);
    return new Rules(`${repository.top} ${ignoreCase}`, repository, ignoreCase, [])
      .with(repository.top, textOf(excludesFile))
      .with(repository.top, textOf(join(repository.commonFolder, 'info', 'exclude')));
  }

  /** The rules in a subfolder that these leave in. A repository of its own starts afresh. */
  inside(folder: string, mayHold: (name: string) => boolean = () => true): Rules {
    const repository = mayHold('.git') ? repositoryAt(folder) : undefined;
    const outer = repository ? Rules.of(repository) : this.entering(folder);
    return mayHold('.gitignore') ? outer.withOwnFile(folder) : outer;
  }

  /** Beyond git's rules, a `node_modules` that no rule names is left out, unless git tracks some of it. */
  leavesOut(folder: string, name: string, isFolder: boolean): boolean {
    if (name === '.git' || isScratch(name)) return true;
    const path = join(folder, name);
    const verdict = this.verdictOn(path, isFolder);
    if (verdict !== undefined) return verdict;
    if (!isFolder || name !== PACKAGES || folder.split(sep).includes(PACKAGES)) return false;
    return !this.repository || trackedAt(this.repository, [path]).length === 0;
  }

  /** Whether a path is ignored, or nothing if no pattern matches it. */
  private verdictOn(path: string, isFolder: boolean): boolean | undefined {
    for (const { folder, patterns } of this.levels) {
      const { ignored, unignored } = patterns.test(asBytes(pathBelow(folder, path)!) + (isFolder ? '/' : ''));
      if (ignored || unignored) return ignored;
    }
    return undefined;
  }

  /**
   * An inner file may take back a folder that an outer one ignores: `build/`, then `!build/`. The outer one
   * is told so, because the library would go on to ignore all that is below the folder.
   */
  private entering(path: string): Rules {
    if (this.levels.length < 2 || !this.levels.some((level) => ignoresFolder(level, path))) return this;
    const levels = this.levels.map((level) => {
      if (!ignoresFolder(level, path)) return level;
      const thisDeep = pathBelow(level.folder, path)!.replace(/[^/]+/g, '*');
      return { ...level, patterns: this.compile().add(level.patterns).add(`!/${thisDeep}/`) };
    });
    return this.changed(`entered ${path}`, levels);
  }

  private withoutLevelsAgainst(path: string): Rules {
    const levels = this.levels.filter((level) => !ignoresFolder(level, path));
    return this.changed(`asked for ${path}`, levels);
  }

  /** git does not follow a `.gitignore` that is a link. */
  private withOwnFile(folder: string): Rules {
    const path = join(folder, '.gitignore');
    return unlessUnreadable(() => lstatOf(path)?.isFile()) ? this.with(folder, textOf(path)) : this;
  }

  private with(folder: string, text: string | undefined): Rules {
    if (!text) return this;
    const level = { folder, patterns: this.compile().add(asBytes(withoutBom(text))) };
    return this.changed(`${folder}\0${text}`, [level, ...this.levels]);
  }

  private changed(how: string, levels: readonly Level[]): Rules {
    const key = createHash('sha256').update(`${this.key}\0${how}`).digest('base64');
    return new Rules(key, this.repository, this.ignoreCase, levels);
  }

  private compile(): Ignore {
    return ignore({ ignorecase: this.ignoreCase, allowRelativePaths: true });
  }
}

export const PACKAGES = 'node_modules';

function ignoresFolder({ folder, patterns }: Level, path: string): boolean {
  return patterns.test(`${asBytes(pathBelow(folder, path)!)}/`).ignored;
}

/** git compares bytes, so `?` does not match `é`. Each byte beyond ASCII becomes a character that has no case. */
function asBytes(text: string): string {
  return text.replace(/[^\0-\x7f]/gu, (character) =>
    String.fromCharCode(...[...Buffer.from(character)].map((byte) => 0xe000 + byte)),
  );
}

/** The rules of any folder below `start`, each read once. */
export class Ignores {
  private readonly rules = new Map<string, Rules>();

  constructor(
    private readonly root: string,
    private readonly start: string,
  ) {}

  /** For an entry of a folder that is not itself left out. */
  leavesOut(folder: string, name: string, isFolder: boolean): boolean {
    return this.rulesIn(folder).leavesOut(folder, name, isFolder);
  }

  private rulesIn(folder: string): Rules {
    let rules = this.rules.get(folder);
    if (!rules) {
      const isBelow = pathBelow(this.start, folder);
      rules = isBelow ? this.rulesIn(dirname(folder)).inside(folder) : Rules.at(this.root, folder);
      this.rules.set(folder, rules);
    }
    return rules;
  }
}
