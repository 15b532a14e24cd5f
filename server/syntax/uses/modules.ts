// What other files call a file when they import it.
import type { UseRules } from './rules.ts';

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

/** `url` for `src/url.d.ts`. */
export function stemOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1).replace(/(?<=.)\..*/, '');
}

/** A file's stem, or its folder's name for a file such as `index.ts`. */
export function moduleNameOf(path: string, { folderFiles }: UseRules): string {
  const stem = stemOf(path);
  return folderFiles.has(stem) ? stemOf(folderOf(path)) : stem;
}

export function withoutExtension(path: string): string {
  return path.replace(/(?<=[^/.])\.[^/]*$/, '');
}

/** Where a relative import in the file at `path` leads, from the root. */
export function pathFrom(path: string, relative: string): string {
  const steps = folderOf(path).split('/').filter(Boolean);
  for (const step of relative.split('/')) {
    if (step === '..') steps.pop();
    else if (step !== '.' && step !== '') steps.push(step);
  }
  return steps.join('/');
}
