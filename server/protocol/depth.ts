// The limit on how deep a request nests. Clients check it too, since JSON.stringify overflows the stack far past it.
const MAX_DEPTH = 200;

export const TOO_DEEP = `The params nest over ${MAX_DEPTH} deep.`;

export function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth > MAX_DEPTH || Object.values(value).some((inner) => isTooDeep(inner, depth + 1));
}
