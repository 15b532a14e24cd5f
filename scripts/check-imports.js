// Checks that imports in server/ run one way, and that the pure layers stay pure.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import ts from 'typescript';

/** The layers that each layer may import. The types in protocol/ are open to all but text/. */
const layers = {
  text: [],
  protocol: [],
  install: [],
  syntax: ['text'],
  operations: ['text', 'syntax'],
  disk: ['text'],
  servers: ['disk'],
  workspace: ['text', 'syntax', 'operations', 'disk', 'servers'],
  lsp: ['text', 'syntax', 'operations', 'disk', 'workspace', 'protocol'],
  daemon: ['syntax', 'disk', 'workspace', 'lsp', 'protocol', 'install'],
  client: ['protocol', 'install'],
  hooks: ['client', 'protocol', 'install'],
  setup: ['client', 'protocol', 'install'],
  doctor: ['client', 'protocol', 'install', 'setup', 'servers'],
  rows: ['text', 'syntax'],
  cli: ['client', 'protocol', 'install', 'hooks', 'setup', 'doctor', 'rows'],
  mcp: ['client', 'protocol', 'install'],
};
/** Files that every layer may import. They are small, and load no library. */
const openFiles = [
  'protocol/message.ts',
  'protocol/catalog.ts',
  'protocol/fields.ts',
  'protocol/budget.ts',
  'protocol/globs.ts',
  'text/bounded-map.ts',
  'text/escape-regex.ts',
  'text/large.ts',
  'text/plural.ts',
  'text/turns.ts',
];
const pureLayers = ['text', 'syntax', 'operations'];
const pureBuiltIns = ['node:buffer', 'node:crypto', 'node:timers/promises', 'node:vm'];

/** The imports of one file. `target` is the imported file, or is missing for a package. */
function importsOf(root, name) {
  const text = readFileSync(`${root}/${name}`, 'utf8');
  const file = name.replaceAll('\\', '/');
  const tree = ts.createSourceFile(file, text, ts.ScriptTarget.Latest);
  return ts.preProcessFile(text).importedFiles.map(({ fileName: specifier, pos }) => {
    const statement = tree.statements.find(({ end }) => end > pos).getText(tree);
    const target = specifier.startsWith('.') ? posix.join(posix.dirname(file), specifier) : undefined;
    return { file, specifier, target, typeOnly: /^(import|export) type /.test(statement) };
  });
}

function layerFault({ file, specifier, target, typeOnly }) {
  const [layer] = file.split('/');
  if (!(layer in layers)) return 'is in no known layer';
  if (specifier.startsWith('vscode-languageserver') && !['lsp', 'servers'].includes(layer))
    return 'only lsp/ and servers/ speak LSP';
  if (specifier.startsWith('node:') && pureLayers.includes(layer) && !pureBuiltIns.includes(specifier))
    return `${layer}/ does no I/O`;
  if (!target || openFiles.includes(target)) return undefined;
  const [other] = target.split('/');
  const isProtocolType = other === 'protocol' && typeOnly && layer !== 'text';
  if (other === layer || layers[layer].includes(other) || isProtocolType) return undefined;
  return `${layer}/ may not import ${other}/`;
}

/** The two entries of one folder that an import joins: `a/b/x.ts` to `a/c.ts` joins `a/b` to `a/c.ts`. */
function siblings({ file, target }) {
  const paths = [file.split('/'), target.split('/')];
  const depth = paths[0].findIndex((name, i) => name !== paths[1][i]);
  return paths.map((names) => names.slice(0, depth + 1).join('/'));
}

/** Cycles among the files and subfolders of any folder. An import of types counts too. */
function cycles(imports) {
  const graph = new Map();
  for (const one of imports.filter(({ target }) => target)) {
    const [from, to] = siblings(one);
    if (!graph.has(from)) graph.set(from, new Map());
    graph.get(from).set(to, `${one.file} imports ${one.target}`);
  }
  const found = [];
  const done = new Set();
  function visit(entry, trail) {
    if (trail.includes(entry)) {
      const loop = [...trail.slice(trail.indexOf(entry)), entry];
      const steps = loop.slice(1).map((to, i) => graph.get(loop[i]).get(to));
      found.push(`A cycle: ${steps.join('; ')}`);
    } else if (!done.has(entry)) {
      for (const next of graph.get(entry)?.keys() ?? []) visit(next, [...trail, entry]);
      done.add(entry);
    }
  }
  for (const entry of graph.keys()) visit(entry, []);
  return found;
}

const root = process.argv[2] ?? 'server';
const files = readdirSync(root, { recursive: true }).filter((name) => name.endsWith('.ts'));
const imports = files.flatMap((name) => importsOf(root, name));
const layerFaults = imports
  .filter(layerFault)
  .map((one) => `${root}/${one.file} imports ${one.specifier}: ${layerFault(one)}`);
const faults = [...layerFaults, ...cycles(imports)];
console.log(faults.join('\n') || `Imports run one way in ${files.length} files.`);
process.exitCode = faults.length > 0 ? 1 : 0;
