// Installs the last commit outside the checkout in each way that a newcomer would, with nothing run before, and
// checks the command there, and in a project the typed library too.
import assert from 'node:assert/strict';
import { exec } from 'node:child_process';
import {
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';

const base = mkdtempSync(join(tmpdir(), 'stet-install-'));
const env = {
  ...process.env,
  STET_HOME: join(base, 'home'),
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
};

async function run(command, cwd = '.') {
  const running = promisify(exec)(command, { cwd, env });
  running.child.stdin.end();
  return (await running).stdout;
}

const program = `import { connect } from 'stet-lsp';
const stet = await connect();
const { version } = await stet.read({ path: 'notes.md' });
const { documents } = await stet.edit({ path: 'notes.md', version, section: 'Plan', newText: 'Done.' });
export const view: string | undefined = documents[0]?.view;
// @ts-expect-error The types know the fields.
export const wrong = () => stet.read({ pth: 'notes.md' });
`;

/** ripgrep is installed and runs, and a search of many files works with it and without it. */
async function checkSearch(project, installed) {
  const { rgPath } = createRequire(join(installed, 'package.json'))('@vscode/ripgrep');
  assert.match(await run(`"${rgPath}" --version`), /^ripgrep/);
  for (let i = 0; i < 300; i++) writeFileSync(join(project, `${i}.txt`), `line ${i}.\n`);
  const search = async () => (await run('npx stet locate --old "line 77." --files', project)).trim();
  assert.equal(await search(), '77.txt: 1');
  await run('npx stet stop', project);
  rmSync(join(project, 'node_modules/@vscode'), { recursive: true });
  assert.equal(await search(), '77.txt: 1');
}

const MAX_INSTALLED_MB = 70;

/** Counts the dependencies too, ripgrep among them. */
function checkSize(modules) {
  const bytes = readdirSync(modules, { recursive: true })
    .map((path) => lstatSync(join(modules, path)))
    .reduce((sum, stats) => sum + (stats.isFile() ? stats.size : 0), 0);
  const megabytes = bytes / 1e6;
  console.log(`The package takes ${megabytes.toFixed(1)} MB installed.`);
  assert(megabytes < MAX_INSTALLED_MB, `The package must stay under ${MAX_INSTALLED_MB} MB.`);
}

async function checkGlobal(name, specifier, cwd = base) {
  const prefix = join(base, `global-${name}`);
  await run(`npm install --global --engine-strict --prefix "${prefix}" "${specifier}"`, cwd);
  const stet = `"${join(prefix, process.platform === 'win32' ? 'stet' : 'bin/stet')}" --no-daemon`;
  const folder = mkdtempSync(join(base, 'work-'));
  // This needs a grammar, and the one dependency that the command does not bundle.
  writeFileSync(join(folder, '.editorconfig'), '[*]\nend_of_line = crlf\n');
  writeFileSync(join(folder, 'a.ts'), 'function a() {}');
  await run(`${stet} edit a.ts --symbol a --at after --new "function b() {}"`, folder);
  assert.match(readFileSync(join(folder, 'a.ts'), 'utf8'), /\r\nfunction b/);
  const installed = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules/stet-lsp');
  assert(existsSync(join(installed, 'dist/THIRD-PARTY-LICENSES.txt')));
  assert(existsSync(join(installed, 'node_modules/@vscode/ripgrep')));
  console.log(`The command works when installed globally from its ${name}.`);
}

async function checkLocal(name, specifier) {
  const project = join(base, name);
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{ "private": true, "type": "module" }');
  await run(`npm install --engine-strict "${specifier}"`, project);
  const installed = join(project, 'node_modules/stet-lsp');
  checkSize(join(project, 'node_modules'));
  for (const part of ['neovim', 'emacs']) assert(existsSync(join(installed, 'client-examples', part)));
  assert.match(await run(`node scripts/demo.js "${join(installed, 'dist/stet.cjs')}"`), /toPosixSlashes/);
  writeFileSync(join(project, '.editorconfig'), '[*]\nend_of_line = crlf\n');
  writeFileSync(join(project, 'main.ts'), program);
  try {
    await run('npx stet edit notes.md --create "# Plan"', project);
    await run(
      `node "${resolve('node_modules/typescript/bin/tsc')}" --strict --module nodenext --target es2022 main.ts`,
      project,
    );
    await run('node main.js', project);
    assert.match(readFileSync(join(project, 'notes.md'), 'utf8'), /^# Plan(\r\n)+Done\./);
    await checkSearch(project, installed);
  } finally {
    await run('npx stet stop', project);
  }
  console.log(`The package works when installed in a project from its ${name}.`);
}

async function checkFolderAndTarball(clone) {
  await checkGlobal('folder', '.', clone);
  await run(`npm pack --silent --pack-destination "${base}"`, clone);
  const tarball = join(
    base,
    readdirSync(base).find((name) => name.endsWith('.tgz')),
  );
  await checkGlobal('tarball', tarball);
  await checkLocal('tarball', tarball);
}

async function checkGit(clone) {
  const url = `git+${pathToFileURL(clone).href}`;
  await checkGlobal('git', url);
  await checkLocal('git', url);
}

try {
  const clone = join(base, 'clone');
  await run(`git clone --quiet . "${clone}"`);
  // Each of the two builds the package twice. Both must end before their folders are removed.
  const results = await Promise.allSettled([checkGit(clone), checkFolderAndTarball(clone)]);
  for (const { status, reason } of results) if (status === 'rejected') throw reason;
} finally {
  rmSync(base, { recursive: true, force: true, maxRetries: 5 });
}
