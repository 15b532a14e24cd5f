// Builds dist/: the bundles, the grammars' wasm, the licences of all that is bundled, and the types.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  chmodSync,
  copyFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const manifest = JSON.parse(readFileSync('grammars/manifest.json', 'utf8'));
const wasms = [
  ['tree-sitter', 'web-tree-sitter/tree-sitter.wasm'],
  ...manifest.filter((row) => row.wasm).map((row) => [row.id, row.wasm]),
];
const withTypes = !process.argv.includes('--no-types');

if (withTypes) rmSync('dist', { recursive: true, force: true });
mkdirSync('dist/wasm', { recursive: true });
// V8 checks compiled code against its source by length alone, so none may outlive a build.
for (const name of readdirSync('dist')) if (name.endsWith('.cache')) rmSync(`dist/${name}`);
for (const [id, path] of wasms) copyFileSync(`node_modules/${path}`, `dist/wasm/${id}.wasm`);
// Not bundled, since each tree-sitter runtime evaluates a copy of its own.
copyFileSync('node_modules/web-tree-sitter/tree-sitter.cjs', 'dist/wasm/tree-sitter.cjs');

const shared = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  metafile: true,
  logLevel: 'warning',
  mainFields: ['module', 'main'],
  external: ['editorconfig'],
  preserveSymlinks: true,
};

// CommonJS starts some milliseconds sooner than an ES module, and each front is a bundle of its own
// so that a command loads only what it runs.
const fronts = {
  stet: 'server/cli/start.ts',
  cli: 'server/cli/main.ts',
  daemon: 'server/daemon/main.ts',
  server: 'server/daemon/index.ts',
  'data-thread': 'server/daemon/data-thread.ts',
  mcp: 'server/mcp/index.ts',
  hooks: 'server/hooks/index.ts',
  setup: 'server/setup/index.ts',
  doctor: 'server/doctor/index.ts',
  rows: 'server/rows/index.ts',
};
const results = await Promise.all([
  ...Object.entries(fronts).map(([name, entry]) =>
    build({
      ...shared,
      entryPoints: [entry],
      outfile: `dist/${name}.cjs`,
      format: 'cjs',
      // V8 keeps a bundle's source in memory.
      minifyWhitespace: true,
      lineLimit: 200,
      supported: { 'dynamic-import': false },
      define: { 'import.meta.url': 'importMetaUrl' },
      banner: {
        js: `${name === 'stet' ? '#!/usr/bin/env node\n' : ''}'use strict';const importMetaUrl=require('node:url').pathToFileURL(__filename).href;`,
      },
    }),
  ),
  build({
    ...shared,
    entryPoints: ['server/client/index.ts'],
    outfile: 'dist/index.js',
    format: 'esm',
    external: Object.keys(dependencies),
  }),
]);
chmodSync('dist/stet.cjs', 0o755);
// One character past Latin-1 doubles the memory that the source takes, and esbuild leaves them in regexes.
const inAscii = readFileSync('dist/server.cjs', 'utf8').replace(
  /\\[\0-\x7f]|\\?([^\0-\x7f])/g,
  (text, other) => (other ? `\\u${other.charCodeAt(0).toString(16).padStart(4, '0')}` : text),
);
writeFileSync('dist/server.cjs', inAscii);

execFileSync(process.execPath, ['dist/daemon.cjs', '--compile']);

const digest = createHash('sha256').update(readFileSync('dist/server.cjs'));
for (const folder of ['grammars', 'queries']) {
  for (const name of readdirSync(folder, { recursive: true }).sort()) {
    if (statSync(join(folder, name)).isFile()) digest.update(name).update(readFileSync(join(folder, name)));
  }
}
for (const [id] of wasms) digest.update(`${id} ${statSync(`dist/wasm/${id}.wasm`).size}`);
writeFileSync('dist/build-id', `${digest.digest('hex').slice(0, 12)}\n`);

const bundled = [
  ...results.flatMap((result) => Object.keys(result.metafile.inputs)),
  ...wasms.map(([, path]) => `node_modules/${path}`),
];
const packages = new Set(
  bundled.map((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0]).filter(Boolean),
);
const notices = [...packages].sort().map((folder) => {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice|thirdparty)/i.test(file));
  return [
    `${name} ${version} (${license})`,
    ...texts.map((file) => readFileSync(`${folder}/${file}`, 'utf8').trim()),
  ].join('\n\n');
});
// A pack of grammars carries none of their own licences.
for (const name of readdirSync('grammars/notices').sort())
  notices.push(
    `The grammar for ${name.replace('.txt', '')}\n\n${readFileSync(`grammars/notices/${name}`, 'utf8').trim()}`,
  );
writeFileSync('dist/THIRD-PARTY-LICENSES.txt', `${notices.join(`\n\n${'-'.repeat(72)}\n\n`)}\n`);

if (withTypes)
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.types.json'], {
    stdio: 'inherit',
  });
