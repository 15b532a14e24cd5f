/** The source of a regex that matches just this text. Node 20 has no `RegExp.escape`. */
export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
}
