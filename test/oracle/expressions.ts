// The calls and operations of a text, and its tree without parentheses, by the language's own parser.
import ts from 'typescript';
import type { Span } from '../../server/text/lines.ts';
import { askParser, type ParsedLanguage } from './parsers.ts';

export interface Site extends Span {
  /** What keeps a `(` in its place from calling the line above. */
  lead?: string;
  /** Of a binary operation. */
  left?: Span;
  /** Of a call. `arguments` is missing if one has a name or is spread. */
  callee?: Span;
  receiver?: Span;
  arguments?: Span[];
  /** It is called itself, and its one argument is a member, which would get a `this` in its place. */
  detaches?: boolean;
  /** The statement that the call is, and what must stand in its place once it is gone. */
  statement?: Span & { filler?: string };
}

export type Parsed = { shape: string; sites: Site[] } | null;

export function parseAll(language: string, texts: string[], withSites = false): Parsed[] {
  if (texts.length === 0) return [];
  if (language === 'typescript') return texts.map((text) => parseTypeScript(text, withSites));
  const marked = texts.map((text) => (withSites ? '?' : '=') + text);
  const answers = askParser(
    language as ParsedLanguage,
    language === 'java' ? 'Expressions' : 'expressions',
    marked,
  );
  // The programs count the mark too.
  const unmarked = (key, value) => (key === 'from' || key === 'to' ? value - 1 : value);
  return JSON.parse(JSON.stringify(answers), unmarked);
}

function parseTypeScript(text: string, withSites: boolean): Parsed {
  const file = ts.createSourceFile('a.ts', text, ts.ScriptTarget.Latest, withSites);
  if ((file as any).parseDiagnostics.length > 0) return null;
  const shape: (string | number)[] = [];
  const sites: Site[] = [];
  const topLevel = new Set<ts.Node>(file.statements);
  const visit = (node: ts.Node): void => {
    if (ts.isParenthesizedExpression(node)) return visit(node.expression);
    if (ts.isEmptyStatement(node)) return;
    // Where the parser reads top-level `await`s again, it may list a statement twice.
    if (topLevel.has(node) && file.statements.find(({ pos }) => pos === node.pos) !== node) return;
    const site = withSites && siteOf(node);
    if (site) sites.push({ ...site, lead: opensStatement(node) ? ';' : '' });
    shape.push('(', node.kind, (node !== file && (node as any).text) || ((node as any).operator ?? ''));
    ts.forEachChild(node, visit);
    shape.push(')');
  };
  visit(file);
  return { shape: shape.join(' '), sites };
}

const span = (node: ts.Node): Span => ({ from: node.getStart(), to: node.end });

function opensStatement(node: ts.Node): boolean {
  const statement = ts.findAncestor(node, ts.isExpressionStatement);
  return statement?.getStart() === node.getStart() && 'statements' in statement.parent;
}

const handsOn = (node: ts.Node): node is ts.ParenthesizedExpression =>
  ts.isParenthesizedExpression(node) || ts.isNonNullExpression(node) || ts.isAssertionExpression(node);

function isCalled(node: ts.Node): boolean {
  const { parent } = node;
  if (handsOn(parent)) return isCalled(parent);
  return ts.isTaggedTemplateExpression(parent) || (ts.isCallExpression(parent) && parent.expression === node);
}

function isMember(node: ts.Node): boolean {
  if (handsOn(node)) return isMember(node.expression);
  return ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node);
}

function siteOf(node: ts.Node): Site | undefined {
  if (ts.isBinaryExpression(node)) return { ...span(node), left: span(node.left) };
  if (!ts.isCallExpression(node) || node.typeArguments || node.questionDotToken) return undefined;
  const { expression, parent } = node;
  return {
    ...span(node),
    callee: span(expression),
    receiver: ts.isPropertyAccessExpression(expression) ? span(expression.expression) : undefined,
    arguments: node.arguments.some(ts.isSpreadElement) ? undefined : node.arguments.map(span),
    detaches: isCalled(node) && node.arguments.length === 1 && isMember(node.arguments[0]),
    statement: ts.isExpressionStatement(parent)
      ? { ...span(parent), filler: 'statements' in parent.parent ? '' : '{}' }
      : undefined,
  };
}
