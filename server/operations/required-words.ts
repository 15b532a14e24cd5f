// The words that a file holds if a target matches in it, so that a search can leave other files unread.
import { formatSyntax, isDataFormat } from '../syntax/data/formats.ts';
import type { Source } from '../syntax/source.ts';
import type { Words } from '../text/words.ts';
import { kindOf } from './kinds.ts';
import { patternTarget } from './pattern/target.ts';
import { wordsOfQuote } from './quote/words.ts';
import { Refusal } from './refusal.ts';
import { wordsOfRegex } from './regex-words.ts';
import { compileRegex } from './regex.ts';
import type { Step } from './target.ts';

/** `like` gives the language. */
export function requiredWords(step: Step, like: Source): Words {
  const words = [...ownWords(step, like), ...(step.within ? requiredWords(step.within, like) : [])];
  // A notebook may spell any other character with an escape.
  return like.language.notebook
    ? words.filter((word) => [word].flat().every((one) => /^\w+$/.test(one)))
    : words;
}

/** A regex may give a choice of words, and a quote's words depend on the language. Other kinds list theirs. */
function ownWords(step: Step, like: Source): Words {
  const { regex, oldText } = step;
  if (regex !== undefined) {
    const compiled = compileRegex(step);
    return compiled instanceof Refusal ? [] : wordsOfRegex(compiled);
  }
  if (step.symbol !== undefined && hasLooseKeys(like)) return [];
  if (oldText === undefined) return kindOf(like, step).requires?.(step) ?? [];
  const words = wordsOfQuote(oldText, like);
  if (!oldText.includes('…')) return words;
  // It may be read as a pattern.
  const inPattern = patternTarget.requires!({ pattern: oldText });
  return words.filter((word) => inPattern.includes(word));
}

/** In INI, `core.editor` also finds `[Core]`, whose words differ. */
function hasLooseKeys({ language: { format } }: Source): boolean {
  return isDataFormat(format) && formatSyntax[format].looseKey !== undefined;
}
