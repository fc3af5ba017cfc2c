"""A name that hides an input, a `param` or a function, or a loop variable that hides another name."""

from collections.abc import Iterator

from vpl.compiler import core
from vpl.compiler import syntax as s
from vpl.compiler.rules.view import Finding, View
from vpl.compiler.signatures import members

CODE = "shadowed-name"
BAD = 'image = image.the("cat")\nreturn image.left_of(image.side("left"))'
GOOD = 'cat = image.the("cat")\nreturn cat.left_of(image)'


def check(view: View) -> Iterator[Finding]:
    program = view.program
    taken = dict.fromkeys(members(""), "a function") | dict.fromkeys(program.params, "a param")
    taken["images" if program.together else "image"] = "the input"
    for statement in view.statements:
        if isinstance(statement, s.Bind) and (name := statement.name.text) in taken:
            yield Finding(statement.name.span, f"`{name}` is already {taken[name]}", "choose another name")
    for node in view.nodes:
        if isinstance(node, core.Loop) and (node.variable.shadows or node.variable.name in taken):
            what = taken.get(node.variable.name, "bound outside this loop")
            yield Finding(node.variable.span, f"`{node.variable.name}` is already {what}", "choose another name")
