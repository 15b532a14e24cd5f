// Globs that leave files out: a client's `deny`, and the `!` entries of a search.
import { isAbsolute, posix, resolve, sep } from 'node:path';
import picomatch from 'picomatch';
import { pathBelow, realPath } from '../disk/files.ts';
import { unlessUnreadable } from '../disk/readable.ts';
import { Refusal } from '../operations/refusal.ts';
import { limits } from '../text/limits.ts';

/** Without `posix`, `[!x]` matches `!` and `x`. Without `s`, `**` stops at a newline in a name. */
export const GLOB_OPTIONS: picomatch.PicomatchOptions = {
  dot: true,
  posix: true,
  flags: process.platform === 'win32' ? 'si' : 's',
};

const ignoresCase = process.platform === 'win32' || process.platform === 'darwin';

/** Refuses globs that would take long to compile or to match. */
export function checkGlobs(globs: readonly string[]): Refusal | undefined {
  if (globs.length > limits.globs)
    return new Refusal(
      'invalid-params',
      `There are ${globs.length} globs, and the limit is ${limits.globs}.`,
    );
  const long = globs.find((glob) => glob.length > limits.globLength);
  if (long !== undefined)
    return new Refusal(
      'invalid-params',
      `A glob has ${long.length} characters, and the limit is ${limits.globLength}.`,
    );
  // Each `*` in one name multiplies the time of a failed match by the name's length, and so does each `**`.
  const stars = (text: string): number => text.match(/\*+/g)?.length ?? 0;
  const isSlow = (glob: string): boolean =>
    glob.split('**').length - 1 > limits.globStars ||
    glob.split(/[/,|]/).some((name) => stars(name) > limits.globStars);
  return globs.some(isSlow)
    ? new Refusal('invalid-params', `A glob has over ${limits.globStars} of "*" in one name, or of "**".`)
    : undefined;
}

/**
 * A test of paths from the root. As in .gitignore, a glob with no slash inside holds at any depth, a leading
 * slash ties it to the root, and a folder stands for all that is in it.
 */
export function covering(root: string, given: readonly string[]): (path: string) => boolean {
  const globs = [...new Set(given.filter(Boolean).flatMap((glob) => readingsOf(root, glob)))];
  if (globs.length === 0) return () => false;
  return picomatch(
    globs.flatMap((glob) => (glob === '.' ? ['**'] : [glob, `${glob}/**`])),
    { ...GLOB_OPTIONS, flags: ignoresCase ? 'si' : 's' },
  );
}

/** Where a spelling has two meanings, both hold: `\` may part names or escape, and `(a)` or `[a]` may be a name. */
function readingsOf(root: string, glob: string): string[] {
  const slashed = glob.replaceAll('\\', '/');
  const spellings = new Set(sep === '\\' ? [slashed] : [glob, slashed]);
  return [...spellings]
    .flatMap((spelling) => fromRoot(root, posix.normalize(spelling).replace(/(?<=.)\/$/, '')))
    .flatMap((reading) => [reading, reading.replace(/(?<!\\)[()[\]{}]/g, '\\$&')]);
}

/** `/secret` may be an absolute path, or start at the root. */
function fromRoot(root: string, glob: string): string[] {
  if (isAbsolute(glob)) {
    const absolute = resolve(glob);
    const real = unlessUnreadable(() => realPath(absolute.replaceAll('\0', ''))) ?? absolute;
    const paths = [absolute, real].map((path) => pathBelow(root, path) ?? path.replaceAll(sep, '/'));
    return [...paths, glob.slice(1)].map((path) => path || '.');
  }
  if (glob.startsWith('../')) return fromRoot(root, resolve(root, glob));
  return glob === '.' || glob.includes('/') ? [glob] : [`**/${glob}`];
}
