// A fact about one language belongs in grammars/ or queries/. This fails when the source spells one.
import { readdirSync, readFileSync } from 'node:fs';
import ts from 'typescript';
import { beforeAll, expect, test } from 'vitest';
import { grammarOf } from '../support/grammar.ts';
import { grammars } from '../support/operate.ts';

/** Formats such as JSON and Markdown have code of their own, which may name them. */
const languages = grammars.languages.filter(({ format }) => format === 'code');
const ids = new Set(languages.map(({ id }) => id));
const extensions = new Set(languages.flatMap((language) => language.extensions));
const nodeTypes = new Set<string>();
const keywords = new Set<string>();

/** Words that are also a language's id, node type or keywords, in the files where they mean something else. */
const HOMONYMS: Record<string, string[]> = {
  // The shell that completions are written for.
  'cli/completions.ts': ['powershell'],
  // An example in a message, and tree-sitter's name for a predicate's argument.
  'operations/code/query.ts': ['function_declaration', 'string'],
  // The outline's kinds, which are the same in every language.
  'operations/code/replace.ts': ['struct class enum'],
  'syntax/code/captures.ts': ['type'],
  'syntax/code/assemble.ts': ['class struct interface trait impl extension enum object'],
  'operations/uses/affected.ts': ['function method constructor'],
  // The kinds of `where`, which are too.
  'protocol/targets.ts': ['identifier string number call function'],
  'syntax/shape/facts.ts': ['identifier string number call function'],
  // The labels of a path in a model's patch.
  'operations/patch/blocks.ts': ['file path filename'],
  // The tags of templates in Markdown.
  'syntax/markdown/extensions.ts': ['else elif elsif', 'end if each unless with await'],
  // Values of `typeof`, and YAML's own scalars.
  'syntax/data/yaml.ts': ['string number boolean', 'true false null'],
  // Markdown's own node for raw HTML.
  'syntax/markdown/inline.ts': ['html'],
  'syntax/markdown/marks.ts': ['html'],
};

beforeAll(async () => {
  for (const language of languages.filter(({ wasm }) => wasm)) {
    const grammar = await grammarOf(language);
    grammar.types.forEach((type, i) => {
      if (grammar.nodeTypeIsNamed(i)) nodeTypes.add(type);
      else if (/^[a-z]{2,}$/.test(type)) keywords.add(type);
    });
  }
  // Tree-sitter's own type for an error is the same in every grammar.
  nodeTypes.delete('ERROR');
});

/** The words of a string that is a name or a list of names, or the alternatives of a regular expression. */
function wordsOf(node: ts.Node): string[] {
  if (ts.isRegularExpressionLiteral(node))
    return (
      node.text.match(/(?<=[|:^(/])\w+(?=[|)$/])|\\\.\w+(?=\$)/g)?.map((word) => word.replace('\\', '')) ?? []
    );
  if (ts.isStringLiteralLike(node))
    return node.text.includes(' ') ? (node.text.match(/\b[a-z]+(?:_[a-z]+)+\b/g) ?? []) : [node.text];
  const isKey = ts.isIdentifier(node) && ts.isPropertyAssignment(node.parent) && node.parent.name === node;
  return isKey ? [node.text] : [];
}

/** Whether a literal is compared with a `type`, as in `node.type === 'block'` or `/^block$/.test(node.type)`. */
function meetsType(node: ts.Node): boolean {
  let around = node.parent;
  while (ts.isArrayLiteralExpression(around) || ts.isPropertyAccessExpression(around)) around = around.parent;
  if (ts.isCaseClause(around)) return /\btype$/.test(around.parent.parent.expression.getText());
  return (
    (ts.isBinaryExpression(around) || ts.isCallExpression(around)) &&
    /\btype\b|OfType\(/.test(around.getText())
  );
}

/** The items of what may be a list: a regular expression's alternatives, an array of strings, or a string of words. */
function itemsOf(node: ts.Node): string[] {
  if (ts.isRegularExpressionLiteral(node)) return wordsOf(node);
  if (ts.isArrayLiteralExpression(node))
    return node.elements.filter(ts.isStringLiteral).map(({ text }) => text);
  return ts.isStringLiteralLike(node) && /^[a-z]+(?:[ |][a-z]+)+$/.test(node.text)
    ? node.text.split(/[ |]/)
    : [];
}

/** Many keywords are plain English, so it takes three, and four in five of the list. */
function isKeywordList(items: string[]): boolean {
  const count = items.filter((item) => keywords.has(item)).length;
  return count >= 3 && count >= items.length * 0.8;
}

function languageFactsIn(path: string, text: string): string[] {
  const file = ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true);
  // A one-word node type such as `block` is plain English too. It counts where a tree is at hand and its type is tested.
  const hasTrees = /web-tree-sitter|\brootNode\b/.test(text);
  const found: string[] = [];
  const report = (node: ts.Node, fact: string): void => {
    if (HOMONYMS[path]?.includes(fact)) return;
    found.push(`${path}:${file.getLineAndCharacterOfPosition(node.getStart()).line + 1} ${fact}`);
  };
  const visit = (node: ts.Node): void => {
    if (isKeywordList(itemsOf(node))) report(node, itemsOf(node).join(' '));
    for (const word of wordsOf(node)) {
      const isNodeType = nodeTypes.has(word) && (word.includes('_') || (hasTrees && meetsType(node)));
      if (ids.has(word) || extensions.has(word) || isNodeType) report(node, word);
    }
    ts.forEachChild(node, visit);
  };
  visit(file);
  return found;
}

test('the source spells no language id, extension, node type or keyword list', () => {
  const found = (readdirSync('server', { recursive: true }) as string[])
    .filter((name) => name.endsWith('.ts'))
    .flatMap((name) => languageFactsIn(name.replaceAll('\\', '/'), readFileSync(`server/${name}`, 'utf8')));
  expect(found).toEqual([]);
});

test.each([
  [`language.id === 'python'`, 'python'],
  [`const table = { kotlin: 1 }`, 'kotlin'],
  [`/^(?:rust|zzz)$/.test(id)`, 'rust'],
  [`path.endsWith('.pyi')`, '.pyi'],
  [`new Set(['command_name'])`, 'command_name'],
  [`/^(?:block|zzz)$/.test(tree.rootNode.type)`, 'block'],
  [`/^(?:elif|else|fi)$/.test(word)`, 'elif else fi'],
  [`new Set(['def', 'fn', 'func'])`, 'def fn func'],
  [`'return yield await'.split(' ')`, 'return yield await'],
])('%s would be found', (text, word) => {
  expect(languageFactsIn('a.ts', text)).toEqual([`a.ts:1 ${word}`]);
});
