// Compares the identifiers that `uses` finds with those that a language's own parser does, by name in each file.
import ts from 'typescript';
import { findUses } from '../../server/operations/uses/target.ts';
import { grammars } from '../support/operate.ts';
import { askParser } from './parsers.ts';

type File = { path: string; text: string };

function byTypeScript({ path, text }: File): string[] {
  const names: string[] = [];
  const visit = (node: ts.Node): void => {
    // Its tree has a few keywords as identifiers: the `const` of `as const`, a `this` parameter, `import.meta`.
    const isKeyword = ts.isConstTypeReference(node) || (ts.isIdentifier(node) && node.text === 'this');
    if (isKeyword || ts.isMetaProperty(node)) return;
    if (ts.isIdentifier(node) || ts.isPrivateIdentifier(node)) names.push(node.text);
    // It is an identifier as a value, and a keyword as a type.
    if (node.kind === ts.SyntaxKind.UndefinedKeyword) names.push('undefined');
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile(path, text, ts.ScriptTarget.Latest));
  return names;
}

function namesOf(language: string, files: File[]): (string[] | null)[] {
  if (language === 'typescript') return files.map(byTypeScript);
  const texts = files.map(({ text }) => text);
  return askParser(language as 'go', language === 'java' ? 'Identifiers' : 'identifiers', texts);
}

export const LANGUAGES = ['typescript', 'python', 'go', 'rust', 'java'];

/** It asks for each name that the parser finds in a file. `missed` and `extra` have an entry for each identifier. */
export async function compareUses(language: string, files: File[]) {
  const outcome = { files: 0, identifiers: 0, missed: [] as string[], extra: [] as string[] };
  for (const [i, names] of namesOf(language, files).entries()) {
    if (!names) continue;
    const { path, text } = files[i];
    const source = await grammars.open(path, text);
    const counts = new Map<string, number>();
    for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
    for (const [name, count] of counts) {
      const surplus = findUses(source, name, { from: 0, to: text.length }).length - count;
      outcome[surplus < 0 ? 'missed' : 'extra'].push(...Array(Math.abs(surplus)).fill(`${name} in ${path}`));
    }
    source.release();
    outcome.files++;
    outcome.identifiers += names.length;
  }
  return outcome;
}
