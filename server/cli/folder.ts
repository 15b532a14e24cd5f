// The command line's paths start at the working folder, and the protocol's at the root.
import { realpathSync } from 'node:fs';
import { isAbsolute, posix, relative, resolve, sep } from 'node:path';
import { isExclusion, literalGlob } from '../protocol/globs.ts';
import { isFields, type Fields } from './fields.ts';

export class Folder {
  /** The working folder as the root sees it: empty at the root. */
  private readonly prefix: string;

  constructor(
    private readonly root: string,
    private readonly cwd = realpathSync.native('.'),
  ) {
    this.prefix = slashed(relative(root, this.cwd));
  }

  get isInRoot(): boolean {
    return !isOutside(this.prefix);
  }

  /** A request or an edit, with its paths as the daemon takes them. */
  sent(fields: Fields): Fields {
    const { path, declaredIn, moveTo, glob, patch, from, edits, seen } = fields;
    const each = (inner: unknown): unknown => (isFields(inner) ? this.sent(inner) : inner);
    return {
      ...fields,
      ...(isText(path) && { path: this.fromRoot(path) }),
      ...(isText(declaredIn) && { declaredIn: this.fromRoot(declaredIn) }),
      ...(isText(moveTo) && { moveTo: this.fromRoot(moveTo) }),
      ...(isText(glob) && { glob: this.globFromRoot(glob) }),
      ...(Array.isArray(glob) && {
        glob: glob.map((one: unknown) => (isText(one) ? this.globFromRoot(one) : one)),
      }),
      // The names in a diff that git made start at the root already.
      ...(isText(patch) && this.prefix && !/^diff --git /m.test(patch) && { folder: this.prefix }),
      ...(isFields(from) && { from: this.sent(from) }),
      ...(Array.isArray(edits) && { edits: edits.map(each) }),
      ...(isFields(seen) && {
        seen: Object.fromEntries(
          Object.entries(seen).map(([name, version]) => [this.fromRoot(name), version]),
        ),
      }),
    };
  }

  absolute(path: string): string {
    return resolve(this.cwd, path);
  }

  fromRoot(path: string): string {
    const absolute = this.absolute(path);
    const below = slashed(relative(this.root, absolute));
    return isOutside(below) ? absolute : below || '.';
  }

  /** A path of an answer, as it would be typed here. */
  shown(path: string): string {
    if (!this.prefix || isAbsolute(path)) return path;
    return slashed(relative(this.cwd, resolve(this.root, path))) || '.';
  }

  showing<T extends { path: string }>(item: T): T {
    return { ...item, path: this.shown(item.path) };
  }

  private globFromRoot(glob: string): string {
    if (!this.prefix || isAbsolute(glob)) return glob;
    if (!isExclusion(glob)) return posix.join(literalGlob(this.prefix), slashed(glob));
    // As in .gitignore, an exclusion with no slash inside holds at any depth.
    return /\/./.test(glob) ? `!${posix.join(literalGlob(this.prefix), glob.slice(1))}` : glob;
  }
}

function isText(value: unknown): value is string {
  return typeof value === 'string' && value !== '';
}

function isOutside(path: string): boolean {
  return path === '..' || path.startsWith('../') || isAbsolute(path);
}

function slashed(path: string): string {
  return path.replaceAll(sep, '/');
}
