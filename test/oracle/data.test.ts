// A small run of the data oracle. test/bench/data-oracle.ts does a large one, on real files.
import { expect, test } from 'vitest';
import { seeded } from '../support/random.ts';
import { need } from '../support/shell.ts';
import { judgeData } from './data.ts';

const samples = {
  csv: 'id,name,note\n1,"Ann, B","two\nlines"\n\n2,Bo,\n3,"say ""x""",ok',
  tsv: 'id\tname\n1\t5" disk\n2\tb, c\n',
  env: '# db\nHOST=a\nexport PORT=80\nNAME="x y"\nKEY=\'p#q\'\n',
  ini: '; top\n[a]\nx = 1\nempty =\nlist =\n    p\n    q\n\n[b c]\nurl: http://h/?a=1\nz = 2\n',
  properties: '# c\na.b=1\nlong = x,\\\n  y\nkey\\ two : \\u00e9\nempty\n',
  json5: "// c\n{\n  a: 'x',\n  'b-c': [0x10, .5, { d: null, e: \"f\" }],\n}\n",
  jsonl: '{"a": 1, "b": [1, {"c": "d", "e": 2}]}\n{"a": 2, "b": null}\n',
  json: '{\n  "a": { "b": 1, "c": [true, "x"] },\n  "d": "e"\n}\n',
  toml: 'a = 1\nb = "x"\n\n[[t]]\nc = [1, 2]\nd = { e = 1, f = 2 }\n',
  xml: '<r a="1" b="2">\n  <c>x</c>\n  <c>y</c>\n  <d e="3" f="4"/>\n</r>\n',
};

for (const [format, text] of Object.entries(samples))
  test(`another parser of ${format} finds no edit wrong`, { timeout: 120_000 }, async (context) => {
    need(context, format === 'properties' ? 'javac' : 'python3');
    const { right, refused, wrong } = await judgeData(format, [{ path: `a.${format}`, text }], 60, seeded(1));
    expect({ wrong, refused }).toEqual({ wrong: [], refused: [] });
    expect(right).toBe(60);
  });
