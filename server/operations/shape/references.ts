// What is called or deleted must not gain or lose an owner unasked: `f(a.b)()` is not `a.b()`, which passes `a` too.
import { isTakenAsReference, referenceKindOf } from '../../syntax/shape/references.ts';
import { contains } from '../../text/lines.ts';
import type { Piece, Plan } from '../target.ts';
import { quoted, type Comparison } from './comparison.ts';
import { grownTo, placeOf, type Rewrite } from './parentheses.ts';
import type { Finding } from './rule.ts';
import type { Subject } from './subject.ts';

export function checkReference(trees: Comparison, rewrite: Rewrite, subject: Subject): Finding | undefined {
  const { old, now } = trees;
  const { was, is } = valueOf(trees, rewrite, subject);
  if (!isTakenAsReference(old, was) || !isTakenAsReference(now, is)) return undefined;
  const before = referenceKindOf(old, was);
  const after = referenceKindOf(now, is);
  const advice = 'Put the code around it in the target too.';
  // `load` to `this.load` is meant to call a method.
  if (before === 'value' && after === 'reference') {
    return {
      problem: `the code around ${quoted(now, is)} would take more than its value.`,
      advice,
      repair: subject.widened
        ? widenedDetached(trees, rewrite, subject)
        : detached(trees, rewrite, subject.piece),
    };
  }
  // `a.b` to `g()` gives up the owner on purpose, and `a.b` to `g(a.b)` only seems to keep it.
  const isWrapped = now.source.text.slice(is.from, is.to).includes(old.source.text.slice(was.from, was.to));
  if (before !== 'reference' || after !== 'value' || !isWrapped) return undefined;
  return {
    problem: `the code around ${quoted(old, was)} takes more than its value, and would get only the value of ${quoted(now, is)}.`,
    advice,
  };
}

/** A callee that is replaced has its whole call for a subject. */
function valueOf({ old, now }: Comparison, rewrite: Rewrite, subject: Subject): Pick<Subject, 'was' | 'is'> {
  if (!subject.widened || old.facts.referenceTakers.isEmpty) return subject;
  const was = old.code(subject.piece.origin);
  const isCallee = was.from === subject.was.from && was.to < subject.was.to && isTakenAsReference(old, was);
  return isCallee ? { was, is: now.code(placeOf(rewrite, subject.piece)) } : subject;
}

function widenedDetached(trees: Comparison, rewrite: Rewrite, { was }: Subject): Plan {
  const grown = grownTo(trees, rewrite, was);
  return detached(trees, grown, grown.pieces[0]!);
}

/** The rewrite with one piece as `(0, a.b)`. The piece takes in what is added, and the pieces inside it do not. */
function detached({ now }: Comparison, { change, pieces }: Rewrite, chosen: Piece): Plan {
  const [opening = '', closing = ''] = now.facts.valueOnly!.split('…');
  const text = change.insert;
  const insert =
    text.slice(0, chosen.from) +
    opening +
    text.slice(chosen.from, chosen.to) +
    closing +
    text.slice(chosen.to);
  const added = opening.length + closing.length;
  const moved = pieces.map((piece, index): Piece => {
    const { from, to } = piece;
    if (to <= chosen.from) return piece;
    if (from >= chosen.to) return { ...piece, from: from + added, to: to + added };
    const isInside = contains(chosen, piece) && index < pieces.indexOf(chosen);
    return isInside
      ? { ...piece, from: from + opening.length, to: to + opening.length }
      : { ...piece, to: to + added };
  });
  return {
    changes: [{ ...change, insert }],
    pieces: moved,
    notes: [`Wrote ${now.facts.valueOnly!}, so that only the value is taken, as before.`],
  };
}
