// Replaces a declaration, keeping the doc comment, decorators and `export` that the new text leaves out.
import type { Declaration } from '../../syntax/code/declarations.ts';
import { docStart, trailingCommentEnd } from '../../syntax/code/extent.ts';
import { headOf, type HeadPart } from '../../syntax/code/head.ts';
import { outlineRulesOf } from '../../syntax/code/rules.ts';
import type { Source } from '../../syntax/source.ts';
import { tokenize, type Token } from '../../syntax/tokens.ts';
import { Refusal } from '../refusal.ts';
import { indentAt } from '../indent/reindent.ts';
import type { Plan } from '../target.ts';
import { setAtDepth } from '../indent/depth.ts';
import { asListMember, refuseLostNames } from './list.ts';
import { lastWord } from './lookup.ts';
import { ownStart } from './own-start.ts';

/** The marks that tell documentation from a plain comment, in languages that have both. */
const DOC_MARK = /(?:^|\n)\s*(?:\/\*\*|\/\/\/)/;
/** Kinds of declaration, as the outline names them. */
const NEEDS_SEMICOLON = /^(?:struct|class|enum)$/;

/** A declaration's text, cut into what stands before it and the rest. */
interface Head {
  readonly doc: string;
  /** With any doc comment that stands among them. */
  readonly decorators: string;
  /** Without it. */
  readonly bareDecorators: string;
  /** A doc comment that stands below a decorator. */
  readonly lateDoc: string;
  readonly export: string;
  readonly rest: string;
}

export function replaceDeclaration(
  source: Source,
  declaration: Declaration,
  newText: string,
): Plan | Refusal {
  const { text } = source;
  const { from, to } = declaration;
  const present = text.slice(from, to);
  if (newText.trim() === present) return { changes: [], claim: { from, to } };
  const refusal = refuseLostNames(source, declaration, newText);
  if (refusal) return refusal;

  const indent = indentAt(source, from);
  const placed = setAtDepth(source, newText, indent, present).trim();
  const tokens = tokenize(placed, source.language);
  // A comment alone has nothing to decorate or export.
  if (tokens.every(({ kind }) => kind === 'comment'))
    return { changes: [{ from, ...withEnding(source, to, placed, tokens) }] };
  const word = lastWord(declaration.name);
  const first = ownStart(source, placed, tokens, indent, word);
  const given = split(placed, headOf(source, placed, tokens, first), tokens[first]?.from ?? 0);
  const start = docStart(source, from);
  const oldText = text.slice(start, to);
  const old = split(oldText, headOf(source, oldText), 0);
  const rest = asListMember(source, declaration, given.export + given.rest);
  if (rest instanceof Refusal) return rest;

  const { head, kept } = mergeHeads(exportsApart(source, placed, word) ? { ...old, export: '' } : old, given);
  // In C, the semicolon after a type's braces is not optional.
  const unclosed = NEEDS_SEMICOLON.test(declaration.kind) && present.endsWith('};') && rest.endsWith('}');
  const insert = placed.slice(0, tokens[first]?.from ?? 0) + head + rest + (unclosed ? ';' : '');
  const notes = kept.length > 0 ? [`Kept the ${kept.join(' and ')} of ${declaration.name}.`] : [];
  const change = withEnding(source, to, insert, tokens);
  // An unchanged doc comment stays out of the change, so that another edit of it does not overlap.
  const skipped = change.insert.startsWith(text.slice(start, from)) ? from - start : 0;
  return { changes: [{ from: start + skipped, to: change.to, insert: change.insert.slice(skipped) }], notes };
}

/** The new head with each part of the old one that it lacks. Its own `export` is left to go with the rest. */
function mergeHeads(old: Head, given: Head): { head: string; kept: string[] } {
  const plainComment =
    DOC_MARK.test(old.doc + old.lateDoc) && !DOC_MARK.test(given.doc) && !given.doc.startsWith('/*');
  const keepsDoc = !given.lateDoc && (!given.doc || plainComment);
  const oldDecorators = keepsDoc ? old.decorators : old.bareDecorators;
  const lateDoc = keepsDoc ? old.lateDoc : '';
  const decorators = given.decorators ? given.decorators + lateDoc : oldDecorators;
  const kept = [
    keepsDoc && (old.doc || old.lateDoc) && 'doc comment',
    !given.decorators && old.decorators && 'decorators',
    !given.export && old.export && `"${old.export.trim()}"`,
  ];
  return {
    head: (keepsDoc ? old.doc : '') + given.doc + decorators + (given.export ? '' : old.export),
    kept: kept.filter((part): part is string => Boolean(part)),
  };
}

/** Whether a text exports a name in a statement of its own. */
function exportsApart(source: Source, text: string, word: string): boolean {
  const statement = outlineRulesOf(source)?.exportStatement;
  return statement !== undefined && new RegExp(statement.replaceAll('{{name}}', word), 'm').test(text);
}

function split(text: string, parts: readonly HeadPart[], start: number): Head {
  const firstCode = parts.findIndex(({ kind }) => kind !== 'comment');
  const code = firstCode < 0 ? [] : parts.slice(firstCode);
  const end = parts.at(-1)?.to ?? start;
  const written = (some: readonly HeadPart[]): string =>
    some.map(({ from, to }) => text.slice(from, to)).join('');
  // In `export @sealed class`, the decorator stays behind `export`.
  const exported = code.findIndex(({ kind }) => kind === 'export');
  const decorators = exported < 0 ? code : code.slice(0, exported);
  const isDoc = ({ from, to, kind }: HeadPart): boolean =>
    kind === 'comment' && DOC_MARK.test(text.slice(from, to));
  return {
    doc: text.slice(start, code[0]?.from ?? end),
    decorators: written(decorators),
    bareDecorators: written(decorators.filter((part) => !isDoc(part))),
    lateDoc: written(decorators.filter(isDoc)),
    export: exported < 0 ? '' : written(code.slice(exported)),
    rest: text.slice(end),
  };
}

/** Keeps the separator and the comment after a declaration from being doubled. */
function withEnding(
  source: Source,
  to: number,
  insert: string,
  tokens: readonly Token[],
): { to: number; insert: string } {
  const { text } = source;
  const separator = /^[,;]/.exec(text.slice(to, to + 1))?.[0] ?? '';
  const last = tokens.at(-1);
  const endsInComment = last?.kind === 'comment' && insert.endsWith(last.text);
  const code = endsInComment ? insert.slice(0, -last.text.length).trimEnd() : insert;
  const ended = separator === '' || code === '' || code.endsWith(separator) ? code : code + separator;
  const after = to + separator.length;
  if (!endsInComment) return { to: after, insert: ended };
  const end = trailingCommentEnd(source, after);
  // A line comment would swallow whatever code shares the line.
  const shared = text.slice(end, source.lines.end(source.lines.numberAt(end))).trim() !== '';
  return { to: end, insert: ended + insert.slice(code.length) + (shared ? `\n${indentAt(source, to)}` : '') };
}
