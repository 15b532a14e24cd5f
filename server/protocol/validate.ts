// Checks a request's params, and says what is wrong in words that name the field.
import type * as z from 'zod';
import { methods } from './methods.ts';
import { requests, type Method, type Params } from './requests.ts';
import { edit } from './targets.ts';

const MAX_DEPTH = 200;

export function validate<M extends Method>(
  method: M,
  given: unknown,
): { params: Params<M> } | { error: string } {
  const params = given ?? {};
  const problems = isTooDeep(params)
    ? [`The params nest over ${MAX_DEPTH} deep.`]
    : requests[method]
        .safeParse(params, { jitless: true })
        .error?.issues.slice(0, 5)
        .map((issue) => describe(method, issue));
  // The params go on as they came: a copy would lose a key named `__proto__` from a `value`.
  return problems
    ? { error: `${problems.join(' ')} A right call: ${methods[method].example}` }
    : { params: params as Params<M> };
}

function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth > MAX_DEPTH || Object.values(value).some((inner) => isTooDeep(inner, depth + 1));
}

function describe(method: Method, issue: z.core.$ZodIssue): string {
  const place = issue.path
    .map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`))
    .join('')
    .replace(/^\./, '');
  if (issue.code !== 'unrecognized_keys')
    return `${place ? `"${place}"` : 'The params'}: ${issue.message.replace('Invalid input: ', '')}.`;
  const known = Object.keys(issue.path.length > 0 ? edit.shape : requests[method].shape);
  const plain = (name: string): string =>
    name
      .toLowerCase()
      .replace(/[^a-z]|file(?=.)/g, '')
      .replace(/(?<=old|new)(str|string|text)$/, '');
  const names = issue.keys.slice(0, 5).map((key) => {
    const meant = known.find((name) => name !== key && plain(name) === plain(key));
    const above = issue.path.length > 0 && key in requests[method].shape;
    return `"${key.slice(0, 60)}"${meant ? ` (did you mean "${meant}"?)` : above ? ' (it belongs beside "edits")' : ''}`;
  });
  return `Unknown field ${names.join(', ')}${place ? ` in ${place}` : ''}.`;
}
