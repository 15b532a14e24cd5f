"""Lists the identifiers of each text, by CPython's parser. Those in f-strings count."""
import ast
import json
import sys

# The fields of a node that hold names, some of them dotted.
FIELDS = ("id", "attr", "arg", "name", "asname", "module", "names", "rest", "kwd_attrs")


def identifiers(text):
    found = []
    for node in ast.walk(ast.parse(text)):
        for field in FIELDS:
            value = getattr(node, field, None)
            for name in value if isinstance(value, list) else [value]:
                if isinstance(name, str) and name != "*":
                    found += name.split(".")
    return found


for text in sys.stdin.buffer.read().split(b"\0")[:-1]:
    try:
        print(json.dumps(identifiers(text)))
    except (SyntaxError, ValueError):
        print("null")
