"""Takes `continue`, `break` and `else` out of loops."""

import ast

from vpl.importing.liveness import with_needs
from vpl.importing.trees import (
    Block,
    Names,
    Refusal,
    assign,
    assigned,
    bound_in,
    build,
    clause,
    conjunction,
    loads,
    name,
    negated,
    substitute,
)


def _has(block: Block, kind: type[ast.stmt]) -> bool:
    """Whether the block has such a jump of its own, as opposed to one of a loop inside it."""
    return any(
        isinstance(one, kind) or (isinstance(one, ast.If) and _has(one.body + one.orelse, kind)) for one in block
    )


def _ends(block: Block) -> bool:
    last = block[-1] if block else None
    return isinstance(last, ast.Continue | ast.Break | ast.Return) or (
        isinstance(last, ast.If) and _ends(last.body) and _ends(last.orelse)
    )


def _jumps_last(block: Block, room: int = 8) -> Block:
    """The same turn of a loop, with what follows an `if` that may jump moved into its branches."""
    for at, one in enumerate(block):
        if isinstance(one, ast.Continue):
            return block[:at]
        if isinstance(one, ast.Break):
            return block[: at + 1]
        if isinstance(one, ast.If) and (_has([one], ast.Continue) or _has([one], ast.Break)):
            if not room:
                raise Refusal(one, "this loop has too many ways out")
            body, orelse = (
                _jumps_last(branch if _ends(branch) else branch + block[at + 1 :], room - 1)
                for branch in (one.body, one.orelse)
            )
            test, body, orelse = (one.test, body, orelse) if body else (negated(one.test), orelse, body)
            return [*block[:at], ast.If(test, body, orelse, lineno=one.lineno)]
    return block


def _inner_else_first(block: Block, names: Names) -> Block:
    """A jump in the `else` of an inner loop belongs to the outer one, so that `else` has to be taken apart first."""
    opened: Block = []
    for one, after in with_needs(block, set()):
        if isinstance(one, ast.If):
            one = ast.If(
                one.test, _inner_else_first(one.body, names), _inner_else_first(one.orelse, names), lineno=one.lineno
            )
        opened += without_jumps(one, names, after) if isinstance(one, ast.For) and one.orelse else [one]
    return opened


def without_jumps(loop: ast.For, names: Names, after: set[str]) -> Block:
    """A loop that does nothing until it breaks is a loop over the first item that meets the conditions."""
    body = _jumps_last(_inner_else_first(loop.body, names))
    if not _has(body, ast.Break):
        return [ast.For(loop.target, loop.iter, body, [], lineno=loop.lineno), *loop.orelse]
    assert isinstance(loop.target, ast.Name)
    changed = bound_in(loop.body)
    test, rest = _breaking(body, {}, changed, loop)
    # With no break, these would be left as the last turn had them.
    [(_, needed), *_] = with_needs([loop, *loop.orelse], after)
    for one in (loop.target.id, *filter(None, map(assigned, body[:-1]))):
        if one in needed:
            raise Refusal(loop, f"`{one}` is used after this loop, which may or may not have been broken off")
    hits = names.fresh("hits")
    matching = ast.ListComp(name(loop.target.id), [clause(loop.target.id, loop.iter, [test])])
    first = ast.For(loop.target, build("_0[:1]", hits), rest, [], lineno=loop.lineno)
    otherwise: Block = [ast.If(build("not _0", hits), loop.orelse, [], lineno=loop.lineno)] if loop.orelse else []
    return [assign(hits, matching, loop), first, *otherwise]


def _breaking(block: Block, known: dict[str, ast.expr], changed: set[str], loop: ast.For) -> tuple[ast.expr, Block]:
    """The condition under which the block reaches a `break`, and the block without its breaks."""
    *before, last = block
    if isinstance(last, ast.Break):
        return ast.Constant(True), before
    known = dict(known)
    for one in before:
        target = assigned(one)
        if target is None or not isinstance(one, ast.Assign) or _depends(one.value, known, changed):
            raise Refusal(loop, "this loop works on items before the one at which it breaks")
        known[target] = substitute(one.value, known)
    if not isinstance(last, ast.If) or _depends(last.test, known, changed):
        raise Refusal(loop, "this loop breaks on what earlier turns have done")
    test, tests, branches = substitute(last.test, known), list[ast.expr](), list[Block]()
    for condition, branch in ((test, last.body), (negated(test), last.orelse)):
        if branch and not _has(branch, ast.Break):
            raise Refusal(loop, "this loop works on items before the one at which it breaks")
        inner, rest = _breaking(branch, known, changed, loop) if branch else (None, [])
        tests += [conjunction([condition, *([] if isinstance(inner, ast.Constant) else [inner])])] if inner else []
        branches.append(rest)
    if len(tests) == 1:
        return tests[0], [*before, *branches[0], *branches[1]]
    return ast.BoolOp(ast.Or(), tests), [*before, ast.If(last.test, branches[0], branches[1], lineno=last.lineno)]


def _depends(value: ast.expr, known: dict[str, ast.expr], changed: set[str]) -> bool:
    return not loads(value).isdisjoint(changed - known.keys())
