// npm runs this before it packs or links the package. A global install comes here with no dependencies installed.
import { execFileSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  unlinkSync,
} from 'node:fs';
import { join } from 'node:path';

const { name } = JSON.parse(readFileSync('package.json', 'utf8'));

function installDependencies() {
  // The settings of the outer npm are inherited through the environment, and flags outrank them.
  const local = ['--global=false', '--location=project', `--prefix=${process.cwd()}`, '--dry-run=false'];
  const whole = ['--include=dev', '--include=optional', '--ignore-scripts', '--no-audit', '--no-fund'];
  // Standard output belongs to the outer npm, as in `npm pack --json`.
  execFileSync(process.execPath, [process.env.npm_execpath, 'ci', ...local, ...whole], { stdio: [0, 2, 2] });
}

/**
 * To prepare a git URL, npm runs `npm install` in a temporary clone, and that inherits `--global`. It sets aside the
 * folder that the outer npm is filling, as `.NAME-HASH`, and links the clone there. The link would dangle once the
 * clone is deleted, so the folder goes back, with whatever was unpacked through the link meanwhile.
 */
function undoLinkToTemporaryClone() {
  const { _PACOTE_NO_PREPARE_: preparingGit, npm_config_global_prefix: prefix } = process.env;
  if (!preparingGit || !prefix) return;
  const packages = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules');
  const installed = join(packages, name);
  const isLink = existsSync(installed) && lstatSync(installed).isSymbolicLink();
  if (!isLink || realpathSync(installed) !== realpathSync('.')) return;
  const setAside = readdirSync(packages).find((entry) => new RegExp(`^\\.${name}-\\w{8}$`).test(entry));
  if (!setAside) return;
  unlinkSync(installed);
  renameSync(join(packages, setAside), installed);
  if (existsSync('node_modules'))
    cpSync('node_modules', join(installed, 'node_modules'), { recursive: true });
}

undoLinkToTemporaryClone();
if (!existsSync('node_modules/esbuild')) installDependencies();
execFileSync(process.execPath, ['scripts/build.js'], { stdio: 'inherit' });
