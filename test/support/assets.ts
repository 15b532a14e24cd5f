// The package's files for tests that run with no build.
import { existsSync, readFileSync } from 'node:fs';

const manifest = JSON.parse(readFileSync('grammars/manifest.json', 'utf8'));
const wasms = new Map<string, string>([
  ['dist/wasm/tree-sitter.wasm', 'web-tree-sitter/tree-sitter.wasm'],
  ['dist/wasm/tree-sitter.cjs', 'web-tree-sitter/tree-sitter.cjs'],
  ...manifest.filter((row) => row.wasm).map((row) => [`dist/wasm/${row.id}.wasm`, row.wasm]),
]);

/** A grammar's wasm is read from the library that the build would copy it from. */
export function readAsset(path: string): Buffer | undefined {
  const file = wasms.has(path) ? `node_modules/${wasms.get(path)}` : path;
  return existsSync(file) ? readFileSync(file) : undefined;
}
