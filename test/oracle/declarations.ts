// The declarations of a text, by its language's own parser.
import ts from 'typescript';
import { askParser, type ParsedLanguage } from './parsers.ts';

export type OracleLanguage = ParsedLanguage | 'typescript';

export interface Declared {
  name: string;
  from: number;
  to: number;
  /** Its doc comment, where that is not inside its span. */
  doc: string;
}

/** For each text its declarations, each before those inside it, or `null` if it does not parse. */
export function declarationsOf(language: OracleLanguage, texts: string[]): (Declared[] | null)[] {
  const program = language === 'java' ? 'Declarations' : 'declarations';
  const lists = language === 'typescript' ? texts.map(byCompiler) : askParser(language, program, texts);
  return lists.map((list) => list && list.sort((a, b) => a.from - b.from || b.to - a.to));
}

const NAMED = [
  ts.isFunctionDeclaration,
  ts.isClassDeclaration,
  ts.isInterfaceDeclaration,
  ts.isTypeAliasDeclaration,
  ts.isEnumDeclaration,
  ts.isEnumMember,
  ts.isModuleDeclaration,
  ts.isMethodDeclaration,
  ts.isAccessor,
  ts.isPropertyDeclaration,
  ts.isMethodSignature,
  ts.isPropertySignature,
];

function nameOf(node: ts.Node): string | undefined {
  if (ts.isConstructorDeclaration(node)) return 'constructor';
  if (ts.isVariableStatement(node)) {
    const [only, second] = node.declarationList.declarations;
    return only && !second && ts.isIdentifier(only.name) ? only.name.text : undefined;
  }
  if (ts.isExpressionStatement(node) && ts.isCallExpression(node.expression)) {
    const [title] = node.expression.arguments;
    const isTest = /^(?:describe|it|test)\b/.test(node.getText()) && title && ts.isStringLiteralLike(title);
    return isTest ? title.text : undefined;
  }
  const { name } = node as any;
  return NAMED.some((is) => is(node)) ? (name?.text ?? name?.getText()) : undefined;
}

function byCompiler(text: string): Declared[] | null {
  const file = ts.createSourceFile('a.ts', text, ts.ScriptTarget.Latest, true);
  if ((file as any).parseDiagnostics.length > 0) return null;
  const found: Declared[] = [];
  const visit = (node: ts.Node): void => {
    const name = nameOf(node);
    if (name !== undefined) {
      const comment = (node as any).jsDoc?.at(-1);
      // The compiler also attaches a block that a blank line sets apart, such as a file's header.
      const adjacent = comment && !/\n\s*\n/.test(text.slice(comment.end, node.getStart()));
      // It also gives a statement the semicolon that opens the next line.
      const to =
        node.getStart() +
        node
          .getText()
          .replace(/\n(?:\s*\/\/.*\n)*\s*;$/, '')
          .trimEnd().length;
      found.push({
        name,
        from: node.getStart(),
        to,
        doc: adjacent ? text.slice(comment.pos, comment.end) : '',
      });
    }
    ts.forEachChild(node, visit);
  };
  visit(file);
  return found;
}
