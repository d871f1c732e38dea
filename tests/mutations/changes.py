"""Small wrong versions of a module: each turns one decision round, or leaves one statement out."""

import ast
import copy

OPPOSITES = {
    ast.Lt: ast.GtE, ast.LtE: ast.Gt, ast.Gt: ast.LtE, ast.GtE: ast.Lt, ast.Eq: ast.NotEq, ast.NotEq: ast.Eq,
    ast.Is: ast.IsNot, ast.IsNot: ast.Is, ast.In: ast.NotIn, ast.NotIn: ast.In,
}  # fmt: skip
OTHER_NAMES = {"all": "any", "any": "all", "min": "max", "max": "min"}
FOR_EVALUATION = ("margin", "margins")  # no verdict rests on these


def _changed(node, **fields):
    vars(changed := copy.copy(node)).update(fields)
    return changed


def replacements(node, assertions):
    match node:
        case ast.Compare(ops=ops):
            for place, op in enumerate(ops):
                yield _changed(node, ops=[*ops[:place], OPPOSITES[type(op)](), *ops[place + 1 :]])
        case ast.BoolOp(values=values):
            for place in range(len(values)):
                rest = values[:place] + values[place + 1 :]
                yield rest[0] if len(rest) == 1 else _changed(node, values=rest)
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            yield operand
        case ast.Constant(value=bool(value)) if node not in assertions:
            yield ast.Constant(not value)
        case ast.Name(id=name) if name in OTHER_NAMES:
            yield _changed(node, id=OTHER_NAMES[name])
        case ast.Raise() | ast.AugAssign() | ast.Expr(value=ast.Call() | ast.Await()):
            yield ast.Pass()
        case ast.If(test=test) | ast.IfExp(test=test) if not isinstance(test, ast.BoolOp):
            yield _changed(node, test=ast.Constant(False))


class _Replace(ast.NodeTransformer):
    def __init__(self, old, new):
        self._old, self._new = old, ast.copy_location(new, old)

    def visit(self, node):
        return self._new if node is self._old else self.generic_visit(node)


def mutants(path):
    """Yields the line of each change, its description, and a function that compiles it. Call only one."""
    tree = ast.parse(path.read_text())
    assertions = [node.value for node in ast.walk(tree) if getattr(node, "arg", "") == "strict"]  # zip's
    holders = [tree, *(node for node in tree.body if isinstance(node, ast.ClassDef))]
    functions = [
        n for each in holders for n in each.body if isinstance(n, ast.FunctionDef | ast.AsyncFunctionDef)
    ]
    for function in functions:
        for statement in function.body if function.name not in FOR_EVALUATION else ():
            for old in ast.walk(statement):
                for new in replacements(old, assertions):
                    before, after = (ast.unparse(each).splitlines()[0] for each in (old, new))

                    def build(old=old, new=new):
                        changed = ast.fix_missing_locations(_Replace(old, new).visit(tree))
                        return compile(changed, str(path), "exec")

                    yield old.lineno, f"{function.name}: {before} -> {after}", build
