// Checks that imports in server/ run one way, and that the pure layers stay pure.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import ts from 'typescript';

/** What each layer may import. The types in protocol/ are open to all but text/, and its messages to all. */
const layers = {
  text: [],
  protocol: [],
  install: [],
  syntax: ['text'],
  operations: ['text', 'syntax'],
  disk: ['text'],
  workspace: ['text', 'syntax', 'operations', 'disk'],
  lsp: ['text', 'syntax', 'operations', 'disk', 'workspace', 'protocol', 'install'],
  daemon: ['syntax', 'disk', 'workspace', 'lsp', 'protocol', 'install'],
  client: ['protocol', 'install'],
  cli: ['client', 'protocol', 'install'],
  mcp: ['client', 'protocol', 'install'],
};
const pure = ['text', 'syntax', 'operations'];

function fault(file, specifier, typeOnly) {
  const [layer] = file.split('/');
  if (!(layer in layers)) return 'is in no known layer';
  if (specifier.startsWith('vscode-languageserver') && layer !== 'lsp') return 'only lsp/ speaks LSP';
  if (
    specifier.startsWith('node:') &&
    pure.includes(layer) &&
    !['node:buffer', 'node:crypto', 'node:vm'].includes(specifier)
  )
    return `${layer}/ does no I/O`;
  if (!specifier.startsWith('.')) return undefined;
  const imported = posix.join(posix.dirname(file), specifier);
  if (
    ['protocol/message.ts', 'protocol/catalog.ts', 'protocol/fields.ts', 'protocol/budget.ts'].includes(
      imported,
    )
  )
    return undefined;
  const [target] = imported.split('/');
  const allowed =
    target === layer ||
    layers[layer].includes(target) ||
    (target === 'protocol' && typeOnly && layer !== 'text');
  return allowed ? undefined : `${layer}/ may not import ${target}/`;
}

const root = process.argv[2] ?? 'server';
const files = readdirSync(root, { recursive: true }).filter((name) => name.endsWith('.ts'));
const faults = files.flatMap((name) => {
  const text = readFileSync(`${root}/${name}`, 'utf8');
  const file = name.replaceAll('\\', '/');
  const tree = ts.createSourceFile(file, text, ts.ScriptTarget.Latest);
  return ts.preProcessFile(text).importedFiles.flatMap(({ fileName, pos }) => {
    const typeOnly = /^(import|export) type /.test(
      tree.statements.find(({ end }) => end > pos).getText(tree),
    );
    const why = fault(file, fileName, typeOnly);
    return why ? [`${root}/${file} imports ${fileName}: ${why}`] : [];
  });
});
console.log(faults.join('\n') || `Imports run one way in ${files.length} files.`);
process.exitCode = faults.length > 0 ? 1 : 0;
