"""Gives each text's tree as a hash, by CPython's parser. After a first `?`, it lists the calls and operations too."""
import ast, hashlib, json, sys


def sites(tree, text):
    starts = [1]
    for line in text.encode().split(b"\n"):
        starts.append(starts[-1] + len(line) + 1)

    def span(node):
        return {"from": starts[node.lineno - 1] + node.col_offset, "to": starts[node.end_lineno - 1] + node.end_col_offset}

    def visit(node, parent, grandparent):
        # Before 3.12, the positions inside an f-string are not to be trusted.
        if isinstance(node, (ast.JoinedStr, ast.pattern)):
            return
        if isinstance(node, ast.Call):
            site = {**span(node), "callee": span(node.func)}
            if not node.keywords and not any(isinstance(one, (ast.Starred, ast.GeneratorExp)) for one in node.args):
                site["arguments"] = [span(one) for one in node.args]
            if isinstance(node.func, ast.Attribute):
                site["receiver"] = span(node.func.value)
            if isinstance(parent, ast.Expr):
                alone = any(value == [parent] for _, value in ast.iter_fields(grandparent))
                site["statement"] = {**span(parent), "filler": "pass" if alone and grandparent is not tree else ""}
            yield site
        elif isinstance(node, ast.BinOp) or (isinstance(node, ast.Compare) and len(node.ops) == 1):
            yield {**span(node), "left": span(node.left)}
        for child in ast.iter_child_nodes(node):
            yield from visit(child, node, parent)

    return list(visit(tree, None, None))


for given in sys.stdin.buffer.read().decode().split("\0")[:-1]:
    try:
        tree = ast.parse(given[1:])
        shape = hashlib.sha1(ast.dump(tree).encode()).hexdigest()
        print(json.dumps({"shape": shape, "sites": sites(tree, given[1:]) if given[0] == "?" else []}))
    except (SyntaxError, ValueError, RecursionError):
        print("null")
