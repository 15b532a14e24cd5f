import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { Script } from 'node:vm';
import { packageFile } from './package.ts';

/**
 * Runs one of the package's CommonJS bundles, from the compiled code that the build stored beside it. That
 * halves the time to start. A Node that did not make the code refuses it, and compiles the source as usual.
 */
export function loadBundle<T>(name: string): { exports: T; script: Script } {
  const filename = packageFile(`dist/${name}.cjs`);
  const module = { exports: {} as T };
  const script = scriptOf(name, compiledCode(name));
  (script.runInThisContext() as (...args: unknown[]) => void)(
    module.exports,
    createRequire(filename),
    module,
    filename,
    dirname(filename),
  );
  return { exports: module.exports, script };
}

/** A bundle, compiled and not run. */
export function scriptOf(name: string, cachedData?: Buffer): Script {
  const filename = packageFile(`dist/${name}.cjs`);
  const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(filename, 'utf8')}\n})`;
  return new Script(source, { filename, cachedData });
}

export function compiledCodeFile(name: string): string {
  return packageFile(`dist/${name}.${process.platform}-${process.arch}.cache`);
}

function compiledCode(name: string): Buffer | undefined {
  try {
    return readFileSync(compiledCodeFile(name));
  } catch {
    return undefined;
  }
}
