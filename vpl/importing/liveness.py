"""Which names a block reads before it binds them, and so which bindings are needed."""

import ast

from vpl.importing.trees import Block, assigned, loads, statements


def _flow(block: Block) -> tuple[set[str], set[str] | None]:
    """The names that it may read before binding them, and those that it surely binds, or None if it surely returns."""
    reads, binds, returns = set[str](), set[str](), False
    for one in block:
        bound: set[str] | None
        match one:
            case ast.If():
                (then, a), (otherwise, b) = _flow(one.body), _flow(one.orelse)
                read, bound = loads(one.test) | then | otherwise, b if a is None else a if b is None else a & b
            case ast.For(target=ast.Name(id=variable)):
                read, bound = loads(one.iter) | (needs(one.body) - {variable}) | needs(one.orelse), set()
            case _:
                read, bound = loads(one), None if isinstance(one, ast.Return) else {assigned(one) or ""}
        reads |= read - binds
        # What follows a `return` is still printed and checked, so its names have to stay bound.
        binds |= bound or set()
        returns |= bound is None
    return reads, None if returns else binds


def needs(block: Block) -> set[str]:
    return _flow(block)[0]


def always_returns(block: Block) -> bool:
    return _flow(block)[1] is None


def step_back(needed: set[str], statement: ast.stmt) -> None:
    """Turns the names that are needed after the statement into those needed before it."""
    reads, binds = _flow([statement])
    needed -= binds or set()
    needed |= reads


def with_needs(block: Block, after: set[str]) -> list[tuple[ast.stmt, set[str]]]:
    """Each statement with those of the names it binds that are read later. `after` are read after the block."""
    needed, found = set(after), []
    for one in reversed(block):
        stored = {
            ast.unparse(part.target) if isinstance(part, ast.For) else assigned(part) for part in statements([one])
        }
        found.append((one, needed.intersection(stored)))
        step_back(needed, one)
    return found[::-1]
