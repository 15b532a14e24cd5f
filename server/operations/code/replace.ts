// Replaces a declaration, keeping the doc comment, decorators and `export` that the new text leaves out.
import { field, say } from '../../protocol/message.ts';
import type { Declaration } from '../../syntax/code/declarations.ts';
import { docStart, trailingCommentEnd } from '../../syntax/code/comments.ts';
import { headOf, matchEnd } from '../../syntax/code/head.ts';
import { outlineRulesOf } from '../../syntax/code/rules.ts';
import type { Source } from '../../syntax/source.ts';
import { tokenize, type Token } from '../../syntax/tokens.ts';
import { Refusal } from '../refusal.ts';
import { indentAt } from '../indent/reindent.ts';
import type { Plan } from '../target.ts';
import { setAtDepth } from '../indent/depth.ts';
import { isDirective } from '../indent/fixed-lines.ts';
import { mergeHeads, splitHead, type Head } from './heads.ts';
import { asListMember, refuseLostNames, sharedHead } from './list.ts';
import { lastWord } from './lookup.ts';
import { ownStart } from './own-start.ts';
import { depthOf } from './spacing.ts';

/** Kinds of declaration, as the outline names them. */
const NEEDS_SEMICOLON = /^(?:struct|class|enum)$/;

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

  const indent = depthOf(source, declaration);
  const placed = setAtDepth(source, newText, indent, present).trim();
  const tokens = tokenize(placed, source.language);
  // A comment alone has nothing to decorate or export.
  if (tokens.every(({ kind }) => kind === 'comment'))
    return { changes: [{ from, ...withEnding(source, to, placed, tokens) }] };
  const word = lastWord(declaration.name);
  const first = ownStart(source, placed, tokens, indent, word);
  const given = splitHead(source, placed, headOf(source, placed, tokens, first), tokens[first]?.from ?? 0);
  const start = docStart(source, from);
  const oldText = text.slice(start, to);
  const old = splitHead(source, oldText, headOf(source, oldText), 0);
  const member = asListMember(source, declaration, given.export + given.modifier + given.rest);
  if (member instanceof Refusal) return member;
  const words = sharedHead(source, declaration)
    ? { code: member, kept: [] }
    : withKeptWords(
        source,
        exportsApart(source, placed, word) ? { ...old, export: '' } : old,
        given,
        declaration.name,
      );
  if (words instanceof Refusal) return words;

  const merged = mergeHeads(old, given);
  const kept = [...merged.kept, ...words.kept];
  const unclosed = lacksSemicolon(source, declaration, words.code, tokens.at(-1)!);
  const whole = placed.slice(0, tokens[first]?.from ?? 0) + merged.above + words.code + (unclosed ? ';' : '');
  // The old text may have opened with an `#if` in the margin.
  const insert =
    (isDirective(source.language, whole) ? '' : indent.slice(indentAt(source, from).length)) + whole;
  const notes = kept.length > 0 ? [`Kept the ${kept.join(' and ')} of ${declaration.name}.`] : [];
  const change = withEnding(source, to, insert, tokens);
  // An unchanged doc comment stays out of the change, so that another edit of it does not overlap.
  const skipped = change.insert.startsWith(text.slice(start, from)) ? from - start : 0;
  return { changes: [{ from: start + skipped, to: change.to, insert: change.insert.slice(skipped) }], notes };
}

/** The semicolon is not optional after a type's braces in C, nor after a statement that is read from its tokens. */
function lacksSemicolon(source: Source, { kind, to }: Declaration, code: string, last: Token): boolean {
  const { text } = source;
  if (text[to - 1] !== ';' || last.text === ';' || last.kind === 'comment') return false;
  if (outlineRulesOf(source)!.rests.some(({ kinds }) => kinds?.includes(kind))) return last.text !== '}';
  return NEEDS_SEMICOLON.test(kind) && text[to - 2] === '}' && code.endsWith('}');
}

/** The words that the new text opens with, after those of the old that it lacks: `export`, `declare`. */
function withKeptWords(
  source: Source,
  old: Head,
  given: Head,
  name: string,
): { code: string; kept: string[] } | Refusal {
  const { keyword, misfit, invalid } = outlineRulesOf(source)!;
  const opensWithName = /^[\p{L}\p{N}_]+/u.exec(given.rest)?.[0] === name;
  const lacking = opensWithName ? keyword?.exec(old.rest)?.[0].concat(' ') : undefined;
  const code = (given.export || old.export) + (given.modifier || old.modifier) + (lacking ?? '') + given.rest;
  const kept = [!given.export && old.export, !given.modifier && old.modifier, lacking].flatMap((words) =>
    words ? `"${words.trim()}"` : [],
  );
  if (kept.length === 0 || !(misfit?.test(code) || matchEnd(invalid, code, 0))) return { code, kept };
  return new Refusal(
    'changes-meaning',
    `The new text cannot stand behind the ${kept.join(' and ')} of ${name}.`,
    {
      advice: say`Send the words that it should have, an export in a statement of its own, or quote the declaration in ${field('oldText')}.`,
    },
  );
}

/** Whether a text exports a name in a statement of its own. */
function exportsApart(source: Source, text: string, word: string): boolean {
  const statement = outlineRulesOf(source)?.exportStatement;
  return statement !== undefined && new RegExp(statement.replaceAll('{{name}}', word), 'm').test(text);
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
