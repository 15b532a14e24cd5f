// Checks a request's params, and says what is wrong in words that name the field.
import type * as z from 'zod';
import { isTooDeep, TOO_DEEP } from './depth.ts';
import { field, joined, phrase, say, type Message } from './message.ts';
import { methods } from './methods.ts';
import { requests, type Method, type Params } from './requests.ts';
import { edit } from './targets.ts';

export function validate<M extends Method>(
  method: M,
  given: unknown,
): { params: Params<M> } | { error: Message } {
  const params = given ?? {};
  const problems = isTooDeep(params) ? [TOO_DEEP] : problemsOf(method, params);
  // The params go on as they came: a copy would lose a key named `__proto__` from a `value`.
  return problems
    ? {
        error: say`${joined(problems, ' ')}${phrase('example', ` A right call: ${methods[method].example}`)}`,
      }
    : { params: params as Params<M> };
}

function problemsOf(method: Method, params: unknown): Message[] | undefined {
  if (method === 'stet/edit' && isRightEdit(params)) return undefined;
  return requests[method]
    .safeParse(params, { jitless: true })
    .error?.issues.slice(0, 5)
    .map((issue) => describe(method, issue));
}

/** An edit gives three or four of its sixty fields, all optional. The whole schema would visit every one. */
function isRightEdit(params: unknown): boolean {
  const { edits, ...others } = params as { edits?: unknown };
  return (
    Array.isArray(edits) &&
    edits.length > 0 &&
    givenFieldsFit(requests['stet/edit'], others) &&
    edits.every((one) => givenFieldsFit(edit, one))
  );
}

function givenFieldsFit({ shape }: z.ZodObject<Record<string, z.ZodType>>, given: unknown): boolean {
  if (typeof given !== 'object' || given === null || Array.isArray(given)) return false;
  return Object.entries(given).every(
    ([name, value]) => Object.hasOwn(shape, name) && shape[name]!.safeParse(value, { jitless: true }).success,
  );
}

function describe(method: Method, issue: z.core.$ZodIssue): Message {
  const place = issue.path
    .map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`))
    .join('')
    .replace(/^\./, '');
  if (issue.code !== 'unrecognized_keys')
    return say`${place ? paramAt(place, issue.path) : 'The params'}: ${issue.message.replace('Invalid input: ', '')}.`;
  const known = Object.keys(issue.path.length > 0 ? edit.shape : requests[method].shape);
  const plain = (name: string): string =>
    name
      .toLowerCase()
      .replace(/[^a-z]|file(?=.)/g, '')
      .replace(/(?<=old|new)(str|string|text)$/, '');
  const names = issue.keys.slice(0, 5).map((key) => {
    const meant = known.find((name) => name !== key && plain(name) === plain(key));
    const name = `"${key.slice(0, 60)}"`;
    if (meant) return `${name} (did you mean "${meant}"?)`;
    const isOfRequest = issue.path.length > 0 && key in requests[method].shape;
    return isOfRequest ? say`${name} (it belongs beside ${field('edits')})` : name;
  });
  return say`Unknown field ${joined(names, ', ')}${place && ` in ${place}`}.`;
}

/** Names the field that a fault lies in, for a front that has one flag for it: `lines`, for `edits[0].lines[1]`. */
function paramAt(place: string, path: readonly PropertyKey[]): Message {
  const inFirstEdit = path[0] === 'edits' && path[1] === 0 && path.length > 2;
  const isTopLevel = path.length === 1 || path[0] === 'lines';
  if (!inFirstEdit && !isTopLevel) return `"${place}"`;
  return [phrase('param', `"${place}"`, { name: String(path[inFirstEdit ? 2 : 0]) })];
}
