// The spelling of a request's globs, which the fronts and the daemon must agree on.
import { sep } from 'node:path';

/** `!(a|b).ts` is an extglob, and no exclusion. */
export function isExclusion(glob: string): boolean {
  return glob.startsWith('!') && !glob.startsWith('!(');
}

/** A glob for just this path. Windows has no escape in a glob, and there a name that exists means itself. */
export function literalGlob(path: string): string {
  return sep === '/'
    ? path.replace(/[\\*?[\]{}()!+@|]/g, '\\$&')
    : path.replaceAll(sep, '/').replace(/^!/, './!');
}
