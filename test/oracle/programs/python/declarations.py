"""Lists the declarations of each text, by CPython's parser."""
import ast
import json
import sys

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def declarations(text):
    lines = text.split(b"\n")
    starts = [0]
    for line in lines:
        starts.append(starts[-1] + len(line) + 1)
    found = []

    def comments_above(number, column):
        first = number - 1
        while first > 0 and lines[first - 1].startswith(lines[number - 1][:column] + b"#"):
            # The formatter's switch is for a region, and documents nothing.
            if lines[first - 1].strip() in (b"# fmt: off", b"# fmt: on"):
                break
            first -= 1
        # The comments that open a file are the file's.
        return b"\n".join(lines[first : number - 1]).decode() if first > 0 else ""

    def add(name, node):
        decorators = getattr(node, "decorator_list", [])
        number = decorators[0].lineno if decorators else node.lineno
        found.append({
            "name": name,
            "from": starts[number - 1] + node.col_offset,
            "to": starts[node.end_lineno - 1] + node.end_col_offset,
            "doc": comments_above(number, node.col_offset),
        })

    def visit(parent, local):
        for node in ast.iter_child_nodes(parent):
            if isinstance(node, DEFINITIONS):
                add(node.name, node)
            elif isinstance(node, (ast.Assign, ast.AnnAssign)) and not local:
                targets = getattr(node, "targets", None) or [node.target]
                if len(targets) == 1 and isinstance(targets[0], ast.Name):
                    add(targets[0].id, node)
            if not isinstance(node, ast.expr):
                visit(node, local or isinstance(node, (*DEFINITIONS[:2], ast.For, ast.While)))

    visit(ast.parse(text), False)
    return found


for text in sys.stdin.buffer.read().split(b"\0")[:-1]:
    try:
        print(json.dumps(declarations(text)))
    except (SyntaxError, ValueError):
        print("null")
