// One small project in each language, with the same cast: a function, its caller, and two methods of one name.
import { writeFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';

export const projects = {
  typescript: {
    library: 'cart.ts',
    caller: 'main.ts',
    files: {
      'tsconfig.json': '{"compilerOptions": {"strict": true, "module": "nodenext", "noEmit": true}}\n',
      'cart.ts':
        'export function total(count: number): number {\n  return count;\n}\n\nexport class Cart {\n  put(n: number): void {}\n}\n\nexport class Shelf {\n  put(n: number): void {}\n}\n',
      'main.ts':
        "import { Cart, Shelf, total } from './cart.js';\n\n// total is called here\ntotal(1);\nnew Cart().put(1);\nnew Shelf().put(2);\n",
    },
    name: 'total',
    method: 'put',
    breaks: { oldText: 'count: number', newText: 'count: number, tax: number' },
    harmless: { oldText: 'return count;', newText: 'return count + 1;' },
    callLine: 4,
    mistake: "const wrong: number = 'one';\n",
  },
  python: {
    library: 'cart.py',
    caller: 'main.py',
    files: {
      'pyproject.toml': '[project]\nname = "shop"\nversion = "1"\n',
      'cart.py':
        'def total(count: int) -> int:\n    return count\n\n\nclass Cart:\n    def put(self, n: int) -> None:\n        pass\n\n\nclass Shelf:\n    def put(self, n: int) -> None:\n        pass\n',
      'main.py':
        'from cart import Cart, Shelf, total\n\n# total is called here\ntotal(1)\nCart().put(1)\nShelf().put(2)\n',
    },
    name: 'total',
    method: 'put',
    breaks: { oldText: 'count: int', newText: 'count: int, tax: int' },
    harmless: { oldText: 'return count', newText: 'return count + 1' },
    callLine: 4,
    mistake: "wrong: int = 'one'\n",
  },
  go: {
    library: 'cart/cart.go',
    caller: 'main.go',
    files: {
      'go.mod': 'module shop\n\ngo 1.21\n',
      'cart/cart.go':
        'package cart\n\nfunc Total(count int) int {\n\treturn count\n}\n\ntype Cart struct{}\n\nfunc (Cart) Put(n int) {}\n\ntype Shelf struct{}\n\nfunc (Shelf) Put(n int) {}\n',
      'main.go':
        'package main\n\nimport "shop/cart"\n\n// Total is called here\nfunc main() {\n\tcart.Total(1)\n\tcart.Cart{}.Put(1)\n\tcart.Shelf{}.Put(2)\n}\n',
    },
    name: 'Total',
    method: 'Put',
    breaks: { oldText: 'count int', newText: 'count int, tax int' },
    harmless: { oldText: 'return count', newText: 'return count + 1' },
    callLine: 7,
    mistake: 'var wrong int = "one"\n',
  },
  rust: {
    library: 'src/cart.rs',
    caller: 'src/main.rs',
    files: {
      '.gitignore': 'target\nCargo.lock\n',
      'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/cart.rs':
        'pub fn total(count: u32) -> u32 {\n    return count;\n}\n\npub struct Cart;\n\nimpl Cart {\n    pub fn put(&self, _n: u32) {}\n}\n\npub struct Shelf;\n\nimpl Shelf {\n    pub fn put(&self, _n: u32) {}\n}\n',
      'src/main.rs':
        'mod cart;\n\n// total is called here\nfn main() {\n    cart::total(1);\n    cart::Cart.put(1);\n    cart::Shelf.put(2);\n}\n',
    },
    name: 'total',
    method: 'put',
    breaks: { oldText: 'count: u32', newText: 'count: u32, _tax: u32' },
    harmless: { oldText: 'return count;', newText: 'return count + 1;' },
    callLine: 5,
    mistake: 'fn _wrong() -> u32 { true }\n',
  },
  cpp: {
    library: 'cart.h',
    caller: 'main.cpp',
    files: {
      '.gitignore': '.cache\n',
      'compile_flags.txt': '-xc++\n',
      'cart.h':
        'inline int total(int count) {\n  return count;\n}\n\nstruct Cart {\n  void put(int n) {}\n};\n\nstruct Shelf {\n  void put(int n) {}\n};\n',
      'main.cpp':
        '#include "cart.h"\n\n// total is called here\nint main() {\n  total(1);\n  Cart().put(1);\n  Shelf().put(2);\n}\n',
    },
    name: 'total',
    method: 'put',
    breaks: { oldText: 'int count', newText: 'int count, int tax' },
    harmless: { oldText: 'return count;', newText: 'return count + 1;' },
    callLine: 5,
    mistake: 'int wrong = "one";\n',
  },
};

export function writeSettings(box, servers: object[]) {
  mkdirSync(join(box.home, 'config'), { recursive: true });
  writeFileSync(join(box.home, 'config/settings.json'), JSON.stringify({ version: 1, servers }));
}
