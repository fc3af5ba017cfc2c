"""VisProg's programs: one `NAME=MODULE(key=value, ...)` on each line."""

import ast
import keyword
import re

from vpl.diagnostics import did_you_mean
from vpl.importing.trees import Block, Refusal, assign, build, clause, name

_FIRST = "_1[0] if _1 else _0"
_SIDES = {"LEFT": "left", "RIGHT": "right", "TOP": "above", "BOTTOM": "below"}
# Each module's parameters, and the vpl for it in terms of them. A crop with no box is the whole picture, as there.
_MODULES: dict[str, tuple[tuple[str, ...], str]] = {
    "LOC": (("image", "object"), "_0.find(_1)"),
    "COUNT": (("box",), "len(_0)"),
    "VQA": (("image", "question"), "_0.ask(_1)"),
    "EVAL": (("expr",), ""),
    "RESULT": (("var",), "_0"),
    **dict.fromkeys(
        ("CROP", "CROP_FRONTOF", "CROP_INFRONT", "CROP_INFRONTOF", "CROP_BEHIND", "CROP_AHEAD"),
        (("image", "box"), _FIRST),
    ),
    **{
        f"CROP_{word}": (("image", "box"), f"({_FIRST}).side({side!r})")
        for word, side in (("LEFTOF", "left"), ("RIGHTOF", "right"), ("ABOVE", "above"), ("BELOW", "below"))
    },
    "FACEDET": (("image",), '_0.find("face")'),
    "SEG": (("image",), '_0.find("object")'),
    "SELECT": (("image", "object", "query"), ""),
    "COLORPOP": (("image", "object"), "_0.color_pop(_1)"),
    "BGBLUR": (("image", "object"), "_0.blur_background(_1)"),
    "EMOJI": (("image", "object", "emoji"), "_0.cover(_1, _2)"),
    "REPLACE": (("image", "object", "prompt"), "_0.replace(_1, _2)"),
    "LIST": (("query",), "know_list(_0)"),
    "CLASSIFY": (("image", "object", "categories"), ""),
    "TAG": (("image", "object"), "_0.tag(_1)"),
}
_EDITS = ("COLORPOP", "BGBLUR", "EMOJI", "REPLACE", "TAG")
_SEARCHES = ("LOC", "FACEDET", "SEG")


class VisProg:
    def __init__(self) -> None:
        self._values = {"IMAGE": build("image"), "LEFT": build("images[0]"), "RIGHT": build("images[1]")}
        self._makers: dict[str, str] = {}
        self._labels: dict[str, ast.expr] = {}

    def block(self, steps: Block) -> Block:
        lowered: Block = []
        for step in steps:
            match step:
                case ast.Assign(
                    targets=[ast.Name(id=target)], value=ast.Call(func=ast.Name(id=module), args=[]) as call
                ):
                    value = self._step(target, module, {given.arg or "": given.value for given in call.keywords}, step)
                case _:
                    raise Refusal(step, "this is not a step of VisProg", "write `NAME=MODULE(key=value)`", "syntax")
            variable = target.lower() + "_" * (target.lower() in ("image", "images", *keyword.kwlist))
            is_last = step is steps[-1]
            lowered.append(ast.Return(value, lineno=step.lineno) if is_last else assign(variable, value, step))
            is_text = (
                module == "EVAL"
                and isinstance(value, ast.IfExp)
                and isinstance(getattr(value.body, "value", None), str)
            )
            self._values[target], self._makers[target] = name(variable), "VQA" if is_text else module
        return lowered

    def _value(self, written: ast.expr, step: ast.stmt) -> ast.expr:
        if isinstance(written, ast.Constant):
            return written
        if not isinstance(written, ast.Name):
            raise Refusal(step, "an argument of a step is a name or a literal", "give it a step of its own", "syntax")
        if written.id not in self._values:
            raise Refusal(
                step, f"`{written.id}` is not defined", did_you_mean(written.id, self._values), "unknown-name"
            )
        return self._values[written.id]

    def _step(self, target: str, module: str, given: dict[str, ast.expr], step: ast.stmt) -> ast.expr:
        if module not in _MODULES:
            hint = did_you_mean(module, _MODULES) or f"it has {', '.join(_MODULES)}"
            raise Refusal(step, f"VisProg has no module `{module}`", hint, "unknown-function")
        parameters, template = _MODULES[module]
        for parameter in (parameter for parameter in parameters if parameter not in given):
            raise Refusal(
                step, f"`{module}` needs the argument `{parameter}`", f"it takes {', '.join(parameters)}", "arguments"
            )
        values = [self._value(given[parameter], step) for parameter in parameters]
        source = getattr(given.get("image"), "id", "")
        if module in _SEARCHES and self._makers.get(source) in _EDITS:
            values[0] = name("image")  # An edit moves nothing, so things are found where they were.
        text = getattr(values[-1], "value", None)
        objects = getattr(given.get("object"), "id", "")
        match module:
            case "LOC" if text in _SIDES:
                return build("[_0.side(_1)]", values[0], ast.Constant(_SIDES[text]))
            case "EVAL":
                return self._evaluated(str(text), step)
            case "SELECT" if isinstance(text, str):
                picks = [build("best(_0, _1)", values[1], ast.Constant(query.strip())) for query in text.split(",")]
                return ast.List(picks, ast.Load())
            case "CLASSIFY":
                self._labels[target] = ast.ListComp(build("r.choose(_0)", values[2]), [clause("r", values[1])])
                return values[1]
            case "TAG" if objects in self._labels:
                return build("_0.tag(_1, _2)", *values, self._labels[objects])
            case "LIST" if "max" in given:
                return build("know_list(_0)[:_1]", values[0], self._value(given["max"], step))
            case "SELECT":
                return build("[best(_1, _2)]", *values)
        return build(template, *values)

    def _evaluated(self, text: str, step: ast.stmt) -> ast.expr:
        """VisProg puts each `{NAME}` into the text, reading yes and no as bools, and digits as numbers."""
        used = re.findall(r"\{(\w+)\}", text)
        try:
            tree = ast.parse(re.sub(r"\{(\w+)\}", r"__\1", re.sub(r"\bxor\b", "^", text)).strip(), mode="eval").body
        except (SyntaxError, ValueError):
            raise Refusal(step, "the text of this `EVAL` is not an expression", "check its quotes", "syntax") from None
        for node in ast.walk(tree):
            if isinstance(node, ast.Name) and not node.id.startswith("__") and node.id.isupper():
                raise Refusal(step, f"`{node.id}` is not defined in `EVAL`", f"write {{{node.id}}}", "unknown-name")
            if isinstance(node, ast.Constant) and any(f"__{one}" in str(node.value) for one in used):
                raise Refusal(
                    step,
                    "a name stands inside quotes, where VisProg would put it in quotes again",
                    "drop the quotes",
                    "syntax",
                )
        return self._read(tree, "", step)

    def _read(self, node: ast.expr, wanted: str, step: ast.stmt) -> ast.expr:
        """`wanted` is "bool" or "number" where the place calls for one."""
        match node:
            case ast.Name(id=marked) if marked.startswith("__"):
                value, is_text = self._value(name(marked[2:]), step), self._makers.get(marked[2:]) == "VQA"
                forms = {"bool": '_0 == "yes"', "number": "int(_0)"}
                return build(forms.get(wanted, "_0") if is_text else "_0", value)
            case ast.BoolOp():
                return ast.BoolOp(node.op, [self._read(part, "bool", step) for part in node.values])
            case ast.UnaryOp():
                return ast.UnaryOp(
                    node.op, self._read(node.operand, "bool" if isinstance(node.op, ast.Not) else "number", step)
                )
            case ast.BinOp(op=ast.BitXor()):
                return build("_0 != _1", self._read(node.left, "bool", step), self._read(node.right, "bool", step))
            case ast.BinOp():
                kind = "" if any(isinstance(getattr(part, "value", None), str) for part in ast.walk(node)) else "number"
                return ast.BinOp(self._read(node.left, kind, step), node.op, self._read(node.right, kind, step))
            case ast.IfExp():
                return ast.IfExp(
                    self._read(node.test, "bool", step),
                    self._read(node.body, wanted, step),
                    self._read(node.orelse, wanted, step),
                )
            case ast.Compare():
                sides = [node.left, *node.comparators]
                literals = {type(side.value) for side in sides if isinstance(side, ast.Constant)}
                counts = any(
                    isinstance(side, ast.BinOp) or self._makers.get(getattr(side, "id", "")[2:]) == "COUNT"
                    for side in sides
                )
                is_ordered = any(isinstance(operator, ast.Lt | ast.LtE | ast.Gt | ast.GtE) for operator in node.ops)
                kind = (
                    "bool" if bool in literals else "number" if literals & {int, float} or counts or is_ordered else ""
                )
                left, *right = (self._read(side, kind, step) for side in sides)
                return ast.Compare(left, node.ops, right)
        for field, value in ast.iter_fields(node):
            if isinstance(value, ast.expr):
                setattr(node, field, self._read(value, "", step))
            elif isinstance(value, list):
                value[:] = [self._read(item, "", step) if isinstance(item, ast.expr) else item for item in value]
        return node
