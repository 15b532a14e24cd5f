// Generated files of the kinds that grow large in real projects. Each takes its size in megabytes.
function filled(megabytes: number, piece: (i: number) => string): string {
  const pieces: string[] = [];
  for (let size = 0; size < megabytes * 1e6; size += pieces.at(-1)!.length) pieces.push(piece(pieces.length));
  return pieces.join('');
}

const digest = (i: number, length: number) => (i * 2654435761).toString(36).padEnd(length, 'Zq8x');

export const bundle = (megabytes: number) =>
  filled(megabytes, (i) => `function f${i}(a, b) {\n  return g(a + ${i}, [b, "s"]);\n}\n`);

export const minified = (megabytes: number) =>
  filled(megabytes, (i) => `function f${i}(a,b){return g(a+${i},[b,"s"])};`);

/** The most nodes for its size that real code has. */
export const numberTable = (megabytes: number) =>
  `const first = 1;\nconst table = [\n${filled(megabytes, (i) => `${i % 97},${i % 13},1,22,3,44,5,66,7,\n`)}];\n`;

export const pnpmLock = (megabytes: number) =>
  `lockfileVersion: '9.0'\n\npackages:\n${filled(
    megabytes,
    (i) =>
      `\n  pkg-${i}@1.0.0:\n    resolution: {integrity: sha512-${digest(i, 88)}}\n    engines: {node: '>=18'}\n    dependencies:\n      pkg-${i + 1}: 1.0.0\n`,
  )}`;

export const cargoLock = (megabytes: number) =>
  `version = 4\n${filled(
    megabytes,
    (i) =>
      `\n[[package]]\nname = "crate-${i}"\nversion = "1.0.0"\nchecksum = "${digest(i, 64)}"\ndependencies = [\n "crate-${i + 1}",\n "crate-${i + 2}",\n]\n`,
  )}`;

export const packageLock = (megabytes: number) =>
  `{\n  "version": "1.0.0",\n  "packages": {\n${filled(
    megabytes,
    (i) =>
      `    "node_modules/pkg-${i}": {\n      "version": "1.0.0",\n      "integrity": "sha512-${digest(i, 88)}",\n      "license": "MIT",\n      "dependencies": {\n        "pkg-${i + 1}": "^1.0.0"\n      }\n    },\n`,
  )}    "": {}\n  }\n}\n`;

export const notebook = (megabytes: number) =>
  `{\n "cells": [\n${filled(
    megabytes,
    (i) =>
      `  {\n   "cell_type": "code",\n   "metadata": {},\n   "outputs": [{"data": {"image/png": "${digest(i, 60_000)}"}}],\n   "source": ["plot(${i})"]\n  },\n`,
  )}  {"cell_type": "markdown", "metadata": {}, "source": []}\n ],\n "metadata": {},\n "nbformat": 4,\n "nbformat_minor": 4\n}\n`;

export const log = (megabytes: number) =>
  filled(megabytes, (i) => `2024-05-01T12:00:00Z INFO request ${i} served in ${i % 500} ms\n`);

export const csv = (rows: number) =>
  `id,name,note,result\n${Array.from({ length: rows }, (_, i) => `${i},user ${i},"a, b",todo\n`).join('')}`;

export const jsonLines = (rows: number) =>
  Array.from({ length: rows }, (_, i) => `{"id":${i},"name":"user ${i}","result":"todo"}\n`).join('');
