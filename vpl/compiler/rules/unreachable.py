"""Statements after a point at which every path has returned, and a `for` that never reaches its second item."""

from collections.abc import Iterator

from vpl.compiler import syntax as s
from vpl.compiler.rules.view import Finding, View

CODE = "unreachable"
BAD = """for car in image.find("car"):
    if car.looks("red"):
        return True
    else:
        return False
return False"""
GOOD = 'for car in image.find("car"):\n    if car.looks("red"):\n        return True\nreturn False'


def _returns(statement: s.Statement) -> bool:
    if isinstance(statement, s.If):
        branches = statement.branches
        return branches[-1].condition is None and all(any(map(_returns, branch.body)) for branch in branches)
    return isinstance(statement, s.Return)


def check(view: View) -> Iterator[Finding]:
    blocks = [view.program.tree.body, *(block for statement in view.statements for block in s.blocks(statement))]
    for block in blocks:
        ends = [index for index, statement in enumerate(block[:-1]) if _returns(statement)]
        if ends:
            yield Finding(block[ends[0] + 1].span, "every path has returned before this", "remove it, or move it up")
    for loop in view.statements:
        if isinstance(loop, s.For) and any(map(_returns, loop.body)):
            hint = "return inside the loop only on a hit, and give the other answer after it"
            yield Finding(loop.span, "this loop returns at its first item, and never sees the others", hint)
