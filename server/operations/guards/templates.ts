// A template for Helm, Jinja or ERB is data or code only once it is rendered, so it is judged without its tags.
import type { Source } from '../../syntax/source.ts';
import type { ChangeSet } from '../../text/changes.ts';

/** `${{ … }}` is no tag: GitHub Actions reads it after the YAML. */
const TAG = /(?<!\$)\{\{(?:(?!\{\{)[^]){0,2000}?\}\}|\{%[^]{0,2000}?%\}|\{#[^]{0,2000}?#\}|<%[^]{0,2000}?%>/g;
/** Stands for a tag's characters until it is known whether the tag has its lines to itself. */
const HIDDEN = '\0';
/** Any YAML may be a template. Other data is one only in such a folder, as `{{` is more often a slip there. */
const TEMPLATE_FOLDER = /(?:^|[\\/])templates?[\\/]|\{\{/;

export interface Rendering {
  /** As long as the template, with the same lines. */
  readonly source: Source;
  /** Some tags have or give whole lines. What those repeat, leave out or bring in is unknown. */
  readonly hasLogic: boolean;
}

export function renderedData(source: Source): Rendering | undefined {
  return source.language.format === 'yaml' || TEMPLATE_FOLDER.test(source.path)
    ? rendered(source)
    : undefined;
}

/**
 * `{{` is ordinary code, so it takes a path with a tag, or else a new `{% … %}`. That may be in any file of a weak
 * grammar, as dbt's SQL is.
 */
export function renderedCode(source: Source, changes: ChangeSet): Rendering | undefined {
  const { path, language } = source;
  const tags = changes.flatMap(({ insert }) => insert.match(TAG) ?? []);
  const mayBeOne = language.weak === true || TEMPLATE_FOLDER.test(path);
  const isOne = path.includes('{{') ? tags.length > 0 : mayBeOne && tags.some((tag) => tag.startsWith('{%'));
  return isOne ? rendered(source) : undefined;
}

/** A word in place of each tag in a value, and nothing in place of the others. Nothing, for a text with no tags. */
function rendered(source: Source): Rendering | undefined {
  const isYaml = source.language.format === 'yaml';
  const hidden = source.text.replace(TAG, (tag) => tag.replace(/[^\n]/g, HIDDEN));
  if (hidden === source.text) return undefined;
  let hasLogic = /\{%|<%(?!=)|\|\s*nindent /.test(source.text);
  // Outside YAML, a bare word is no value.
  const filler = isYaml ? 'x' : '1';
  const lines = hidden.split('\n').map((line) => {
    const isLogic = line.includes(HIDDEN) && /^\s*(?:#.*)?$/.test(line.replaceAll(HIDDEN, ''));
    hasLogic ||= isLogic;
    return line.replaceAll(HIDDEN, isLogic ? ' ' : filler);
  });
  return { source: source.withText(lines.join('\n')), hasLogic };
}
