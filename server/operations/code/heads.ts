// What stands before a declaration proper, and which of it stays when a new text leaves it out.
import type { HeadPart } from '../../syntax/code/head.ts';
import { outlineRulesOf } from '../../syntax/code/rules.ts';
import type { Source } from '../../syntax/source.ts';
import { clip } from '../listing.ts';

/** The marks that tell documentation from a plain comment, in languages that have both. */
export const DOC_MARK = /(?:^|\n)\s*(?:\/\*\*|\/\/\/)/;

/** A declaration's text, cut into its parts in the order in which they stand. */
export interface Head {
  /** The comments above it, both its doc and its directives. */
  readonly comments: readonly { readonly text: string; readonly directive: boolean }[];
  /** `template <…>`, `extern "C"`. */
  readonly header: string;
  /** With any doc comment that stands among them. */
  readonly decorators: string;
  /** Without it. */
  readonly bareDecorators: string;
  /** A doc comment that stands below a decorator. */
  readonly lateDoc: string;
  readonly export: string;
  /** `declare`, `friend`. */
  readonly modifier: string;
  readonly rest: string;
}

export function splitHead(source: Source, text: string, parts: readonly HeadPart[], start: number): Head {
  const { directive } = outlineRulesOf(source)!;
  const written = (some: readonly HeadPart[]): string =>
    some.map(({ from, to }) => text.slice(from, to)).join('');
  const left = [...parts];
  const takeUntil = (ends: (part: HeadPart) => boolean): HeadPart[] => {
    const end = left.findIndex(ends);
    return left.splice(0, end < 0 ? left.length : end);
  };
  const comments = takeUntil(({ kind }) => kind !== 'comment').map((part) => written([part]));
  const header = left.splice(0, left.findLastIndex(({ kind }) => kind === 'header') + 1);
  const decorators = takeUntil(({ kind }) => kind === 'export' || kind === 'modifier');
  // In `export @sealed class`, the decorator stays behind `export`.
  const exported = takeUntil(({ kind }) => kind === 'modifier');
  const isDoc = (part: HeadPart): boolean => part.kind === 'comment' && DOC_MARK.test(written([part]));
  return {
    comments: comments.map((one) => ({
      text: one,
      directive: directive?.test(one.slice(0, 200).trimEnd()) ?? false,
    })),
    header: written(header),
    decorators: written(decorators),
    bareDecorators: written(decorators.filter((part) => !isDoc(part))),
    lateDoc: written(decorators.filter(isDoc)),
    export: written(exported),
    modifier: written(left),
    rest: text.slice(parts.at(-1)?.to ?? start),
  };
}

const textOf = (comments: Head['comments']): string => comments.map(({ text }) => text).join('');
const docOf = ({ comments }: Head): string => textOf(comments.filter(({ directive }) => !directive));

/** What goes above the declaration's own words: the new head, with each part of the old one that it lacks. */
export function mergeHeads(old: Head, given: Head): { above: string; kept: string[] } {
  const oldDoc = docOf(old);
  const newDoc = docOf(given);
  const plainComment =
    DOC_MARK.test(oldDoc + old.lateDoc) && !DOC_MARK.test(newDoc) && !newDoc.startsWith('/*');
  const bringsDoc = newDoc !== '' && !plainComment;
  // Where doc comments stand both above and among the attributes, each is replaced by its like.
  const keepsDoc = !bringsDoc && (!given.lateDoc || old.lateDoc !== '');
  const keepsLateDoc = !bringsDoc && !given.lateDoc;
  const directives = old.comments.filter(
    (one) => one.directive && !given.comments.some((other) => isLike(one, other)),
  );
  const oldDecorators = keepsLateDoc ? old.decorators : old.bareDecorators;
  const decorators = given.decorators ? given.decorators + (keepsLateDoc ? old.lateDoc : '') : oldDecorators;
  const kept = {
    'doc comment': (keepsDoc && oldDoc) || (keepsLateDoc && old.lateDoc),
    directives: directives.length > 0,
    [`"${clip(old.header.replace(/\s+/g, ' ').trim(), 60)}"`]: !given.header && old.header,
    decorators: !given.decorators && old.decorators,
  };
  const comments = mergeComments(old.comments, given.comments, directives, keepsDoc);
  return {
    above: comments + (given.header || old.header) + decorators,
    kept: Object.keys(kept).filter((part) => kept[part]),
  };
}

type Comments = Head['comments'];

/** A directive that stood above the doc comment stays above it. One for the next line stays last. */
function mergeComments(old: Comments, given: Comments, directives: Comments, keepsDoc: boolean): string {
  const lastDoc = old.findLastIndex(({ directive }) => !directive);
  const firstDoc = old.findIndex(({ directive }) => !directive);
  const stays = (one: Comments[number]): boolean => (one.directive ? directives.includes(one) : keepsDoc);
  const parting = keepsDoc ? lastDoc + 1 : Math.max(0, firstDoc);
  return textOf([...old.slice(0, parting).filter(stays), ...given, ...old.slice(parting).filter(stays)]);
}

/** Whether two directives tell the same tool the same kind of thing, so that the new one stands for the old. */
function isLike(a: Comments[number], b: Comments[number]): boolean {
  const opening = ({ text }: Comments[number]): string | undefined => /\w[\w-]*(?::\w+)?/.exec(text)?.[0];
  return b.directive && opening(a) === opening(b);
}
