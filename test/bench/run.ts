// `npm run bench [-- PART…]`. It prints a Markdown table; docs/benchmarks.md gives the method.
import { cpus } from 'node:os';
import { accuracy } from './accuracy.ts';
import { cells, misses, oneLine, rewrite } from './edits.ts';
import { openBuffer } from './editors.ts';
import { growth } from './growth.ts';
import { hooks } from './hooks.ts';
import { repository } from './repository.ts';
import { memory, search, startUp } from './search.ts';
import { checkedEdit, serverTrials } from './servers.ts';
import { codemod, stalls } from './stalls.ts';
import { tokens } from './tokens/index.ts';
import { uses } from './uses.ts';
import { large, longRun } from './workspace.ts';

const parts = {
  oneLine,
  rewrite,
  cells,
  misses,
  search,
  uses,
  repository,
  startUp,
  hooks,
  memory,
  longRun,
  large,
  stalls,
  codemod,
  openBuffer,
  growth,
  checkedEdit,
  serverTrials,
  accuracy,
  tokens,
};
const asked = process.argv.slice(2);
const unknown = asked.filter((name) => !(name in parts));
if (unknown.length > 0) {
  console.error(`There is no part ${unknown.join(', ')}. The parts are: ${Object.keys(parts).join(', ')}.`);
  process.exit(2);
}

// Extra certificates slow every start of Node, which would flatter the ratios to `node -e 0`.
delete process.env.NODE_EXTRA_CA_CERTS;

console.log(`Node ${process.version}, ${process.platform}, ${cpus().length} cores (${cpus()[0].model})\n`);
console.log('| Work | Measured | Target | Holds |\n|---|---|---|---|');
for (const name of asked.length > 0 ? asked : Object.keys(parts)) {
  for await (const { work, measured, target = '', holds } of parts[name]()) {
    console.log(
      `| ${work} | ${measured} | ${target} | ${holds === undefined ? '' : holds ? 'yes' : '**no**'} |`,
    );
  }
}
