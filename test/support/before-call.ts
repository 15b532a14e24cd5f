import fs from 'node:fs';
import { vi } from 'vitest';

/** Runs `action` once, just before the first call of a function of `fs`, or the first that is given `path`. */
export function beforeCall(name, action, path?: string) {
  const real = fs[name];
  let isDone = false;
  vi.spyOn(fs, name).mockImplementation((...args) => {
    if (!isDone && (path === undefined || args.includes(path))) {
      isDone = true;
      action();
    }
    return real(...args);
  });
}
