// Where a file and one that it imports both move, TypeScript 7 rewrites the specifier once for each move, as if
// the other file stayed. The two rewrites are composed here.
import { dirname, relative, resolve, sep } from 'node:path';

const RELATIVE = /^\.\.?(?:\/|$)/;

/**
 * The specifier that holds after both moves, or nothing if the rewrites are not one for each move. With `main.ts`
 * going to `bin/`, `./cart.js` rewritten as `../cart.js` and as `./lib/cart.js` gives `../lib/cart.js`.
 */
export function composedSpecifier(
  importer: { from: string; to: string },
  old: string,
  rewrites: readonly string[],
): string | undefined {
  if (rewrites.length !== 2 || ![old, ...rewrites].every((each) => RELATIVE.test(each))) return undefined;
  const oldFolder = dirname(importer.from);
  const newFolder = dirname(importer.to);
  const oldTarget = resolve(oldFolder, old);
  const toNewTarget = rewrites.filter((each) => resolve(newFolder, each) !== oldTarget);
  if (toNewTarget.length !== 1) return undefined;
  const path = relative(newFolder, resolve(oldFolder, toNewTarget[0]!)).split(sep).join('/');
  // A bare `.` or `..` could mean a file of the folder's name as well as its index.
  if (/(?:^|\/)\.{0,2}$/.test(path)) return undefined;
  return RELATIVE.test(path) ? path : `./${path}`;
}
