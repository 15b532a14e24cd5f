// Each sample marks every `save` with what it must be taken for: a role's first letter, `m` for a mention, or `-`.
import { describe, expect, test } from 'vitest';
import { Grammars } from '../../../server/syntax/grammars.ts';
import { occurrencesOf } from '../../../server/syntax/uses/identifiers.ts';
import { identifierOf } from '../../../server/syntax/uses/name.ts';
import { useRulesOf } from '../../../server/syntax/uses/rules.ts';
import { readAsset } from '../../support/assets.ts';
import { grammars } from '../../support/operate.ts';

const SAMPLES = {
  'a.ts': `import { save·i } from './save·m'; export { save·i as keep };
interface A { save·d(x: save·r): void }
// save·m
function f(save·d: number) { save·c<T>(1); a?.save·c?.(); new save·c; return \`save·m \${save·r}\` + /save·m/; }
const $save·-, save·-$, saved; class B { #save·- = { save·r } }`,
  'a.tsx': `const a = <save·r.X save·r={save·c()} b="save·m">save·m {save·r}</save·r.X>;`,
  'a.js': `const { save·i } = require('x'); const { a: save·d } = b; module.exports = { save·i };
(function (save·d) { save·c\`a\`; });`,
  'a.py': `from a import save·i
@save·r
def save·d(save·d=1):
    """save·m"""
    return a.save·c (save·r=f"save·m {save·r!r:{save·r}}")  # save·m
`,
  'a.go': `package a
import save·i "save·m"
func (c *C) save·d(a save·r.T) { save·d := b.save·c(\`save·m\`); _ = T{save·r: 1} }`,
  'a.rs': `use a::{save·i};
/// save·m
fn save·d(a: save·r) { save·c::<T>(); m!(save·c(1), "{save·m}"); println!("save·m {save·r:>save·r$} {{save·m}}"); }
fn f() { write!(f, "{save·r}", "{save·m}"); assert!(a == "{save·m}", "{save·r}"); assert_eq!(a, "{save·m}"); }
fn g() { m!(assert_eq!(a, 1, "{save·r}"), error("{save·m}")); log::info!("{save·r:?}"); }
macro_rules! n { () => { eprint!("{save·r}") } }
macro_rules! m { ($save·r:expr) => { a.save·c($save·r) } }`,
  'A.java': `import static a.B.save·i;
class A { void save·d(int save·d) { a.save·c("save·m"); f(A::save·r); } }`,
  'a.c': `#include <save·m.h>
#define M(x) save·c(x) + "save·m"
int save·d(int a) { return b->save·c(&save·r); }`,
  'a.cpp': `using a::save·i;
void A::save·d() { b::save·c<int>(); x.save·c(R"(save·m)"); }`,
  'a.cs': `using save·i;
class A { void save·d() { a?.save·c(); save·c<T>($"save·m {save·r}"); } }`,
  'a.rb': `def save·d(a)
  a.save·c; save·-?; @save·r; f :save·r; "save·m #{save·r}" # save·m
end`,
  'a.php': `<p>save·m</p><?php use A\\save·i;
function save·d($save·d) { $a->save·c("save·m $save·r"); A::save·c(); }`,
  'a.sh': `save·d() { save·d=1; echo save·m "save·m $save·r \${save·r:-a}" '$save·m'; }
save·c a; save·--all; trap save·r EXIT`,
  'a.ps1': `function save·d($save·d) { save·c -A "save·m $save·r" '$save·m'; $a.save·c() }`,
  'a.kt': `import a.save·i
fun save·d(save·d: Int) { a.save·c { "save·m $save·r \${save·r}" } }`,
  'a.swift': `import save·i
func save·d(a: Int) { a.save·c { "save·m \\(save·r)" } }`,
  'a.lua': `function M.save·d(save·d) a:save·c "save·m"; return save·r end -- save·m`,
  'a.el': `(require 'save·i)
(defun save·d (a) "save·m" (save·c #'save·r) (save·--all))`,
  'a.dart': `import 'save·m.dart' show save·i;
int save·d(int save·d) { a.save·c(save·r: 'save·m $save·r \${save·r}'); return save·c<int>(); } // save·m`,
  'a.ex': `import A, only: [save·i: 1]
def save·d(a), do: A.save·c(a) |> save·c() |> save·-?("save·m #{save·r}", &save·r/1) # save·m`,
  'a.scala': `import a.save·i
def save·d(save·d: Int) = a.save·c[Int](s"save·m $save·r \${save·r}") + save·c { save·r } // save·m`,
  'a.zig': `const save·i = @import("save·m");
fn save·d(save·d: u8) void { const save·d = a.save·c(.{ .save·r = "save·m" }); } // save·m`,
  'a.scss': `$save·d: 1; // save·m
@mixin save·d($a) { b: $save·r "save·m #{$save·r}"; } .save·--all { @include save·c(1); }`,
  'a.tf': `variable "save·d" { default = "save·m \${var.save·r}" } # save·m
output "save·--all" { value = save·c(local.save·--all, var.save·r) }`,
  'a.proto': `message save·d { a.save·r save·d = 1 [json_name = "save·m"]; } // save·m`,
  'a.sql': `CREATE TABLE save·d (save·d INT); -- save·m
SELECT a.save·r, "save·r", save·c(1), 'save·m' FROM save·r;`,
  'a.mk': `save·d = 1
save·d: save·--all $(save·r) # save·m
\techo save·m $(save·r) && $(MAKE) save·r
.PHONY: save·r\n`,
  Dockerfile: `ARG save·d=1
FROM a:\${save·r} AS save·d
RUN npm run save·m "$save·r"
FROM save·r AS b
COPY --from=save·r /save·m $save·r
COPY --from=save·--all a b\n`,
  'a.css': `@keyframes save·d {} .save·r, .save·--all { animation: save·r 1s; content: "save·m" } /* save·m */`,
  'a.vue': `<p id="save·d" title="save·m">save·m</p>`,
  'a.svelte': `<p id="save·d" title="save·m">save·m</p>`,
  'a.astro': `<p id="save·d" title="save·m">save·m</p>`,
  'a.html': `<p id="save·d" class="a save·r" title="save·m">save·m</p>`,
};

async function marked(path: string, sample: string, using = grammars) {
  const source = await using.open(path, sample.replace(/·./g, ''));
  const { identifiers, mentions } = occurrencesOf(source, 'save');
  const marks = new Map(identifiers.map(({ from, role }) => [from, role[0]]));
  for (const { from } of mentions) marks.set(from, 'm');
  source.release();
  return source.text.replace(/save(?!d)/g, (word, at) => `${word}·${marks.get(at) ?? '-'}`);
}

test.each(Object.entries(SAMPLES))('roles in %s', async (path, sample) => {
  expect(await marked(path, sample)).toBe(sample);
});

test('every language with a grammar has a sample', () => {
  const covered = Object.keys(SAMPLES).map((path) => grammars.languageOf(path).id);
  expect(
    grammars.languages.filter(({ wasm, id }) => wasm && !covered.includes(id)).map(({ id }) => id),
  ).toEqual([]);
});

test('the facts of every language compile', () => {
  for (const language of grammars.languages)
    expect(useRulesOf({ grammars, language }).name.test('save')).toBe(true);
});

test('a language with no uses.scm has declarations from its outline, and calls from their brackets', async () => {
  const bare = new Grammars((path) => (path === 'queries/python/uses.scm' ? undefined : readAsset(path)));
  const sample = `def save·d():\n    a.save·c(save·r, "save·m", f"{save·r}")\n`;
  expect(await marked('a.py', sample, bare)).toBe(sample);
});

test('code that does not parse still gives its identifiers', async () => {
  const sample = `function ( { a.save·c( "save·m"; ] save·r`;
  expect(await marked('a.ts', sample)).toBe(sample);
});

describe('a word that is also a keyword', () => {
  test.each([
    ['a.ts', 'type', 'type A = B; import type { C } from "c"; a.type; const type = 1;', 2],
    ['a.ts', 'default', 'export default a.default;', 1],
    ['a.py', 'match', 'match a:\n    case 1: re.match(match)\n', 2],
    ['a.rs', 'default', 'fn f() { m!(A::default()); A::default(); }', 2],
  ])('%s: %s', async (path, name, text, count) => {
    expect(occurrencesOf(await grammars.open(path, text), name).identifiers).toHaveLength(count);
  });
});

test.each([
  ['a.go', 'Context.Set', 'Set'],
  ['a.cpp', 'View::show(int n)', 'show'],
  ['a.ts', 'Cart.#items', '#items'],
  ['a.rb', 'Cart#empty?', 'empty?'],
  ['a.php', '$total', 'total'],
  ['a.css', '.card', 'card'],
  ['a.el', 'my/save-all', 'my/save-all'],
])('in %s, the identifier of %s is %s', async (path, symbol, name) => {
  expect(identifierOf(await grammars.open(path, ''), symbol)).toBe(name);
});
