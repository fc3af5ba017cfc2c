"""ViperGPT's API in vpl's terms. Plain changes of name come from the specs; here are those that change shape.

ViperGPT's y axis points up, so each of its heights becomes the picture's height less vpl's. Where two heights meet in a
comparison or a difference, that term cancels.
"""

import ast

from vpl.compiler.signatures import FLIPPED, other_names
from vpl.importing.trees import MIRRORED, Refusal, build, is_constant, name, same

_PARAMETERS = {
    "ImagePatch": ("image", "left", "lower", "right", "upper"),
    "find": ("object_name",),
    "exists": ("object_name",),
    "verify_property": ("object_name", "property"),
    "best_text_match": ("option_list", "prefix"),
    "simple_query": ("question",),
    "crop": ("left", "lower", "right", "upper"),
    "overlaps_with": ("left", "lower", "right", "upper"),
    "llm_query": ("question", "long_answer"),
    "best_image_match": ("list_patches", "content", "return_index"),
    "distance": ("patch_a", "patch_b"),
    "bool_to_yesno": ("bool_answer",),
}


def _formatted(*parts: ast.expr | str) -> ast.expr:
    """An f-string, or a plain text if every part is one."""
    pieces = [part.value if isinstance(part, ast.Constant) and isinstance(part.value, str) else part for part in parts]
    if all(isinstance(piece, str) for piece in pieces):
        return ast.Constant("".join(map(str, pieces)))
    return ast.JoinedStr(
        [ast.Constant(piece) if isinstance(piece, str) else ast.FormattedValue(piece, -1, None) for piece in pieces]
    )


class ViperApi(ast.NodeTransformer):
    def __init__(self, picture: str) -> None:
        self._picture = picture

    def _flip(self, value: ast.expr, place: ast.AST) -> ast.expr:
        if self._picture != "image":
            raise Refusal(place, "with several pictures, it is not known whose height this is measured from")
        if is_constant(value, 0):
            return build("image.height")
        if same(value, build("image.height")):
            return ast.Constant(0)
        return self._unflipped(value) or build("image.height - _0", value)

    def _unflipped(self, node: ast.expr) -> ast.expr | None:
        is_flipped = (
            isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub) and same(node.left, build("image.height"))
        )
        return node.right if is_flipped and isinstance(node, ast.BinOp) else None

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        owner, renamed = self.visit(node.value), other_names("Region").get(node.attr, node.attr)
        if node.attr in FLIPPED:
            return self._flip(ast.Attribute(owner, renamed, ast.Load()), node)
        return ast.Attribute(owner, renamed if node.attr == "horizontal_center" else node.attr, ast.Load())

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        sides = [side for side in map(self._unflipped, (node.left, *node.comparators)) if side]
        if len(sides) == len(node.ops) + 1 and all(type(operator) in MIRRORED for operator in node.ops):
            return ast.Compare(sides[0], [MIRRORED[type(operator)]() for operator in node.ops], sides[1:])
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        left, right = self._unflipped(node.left), self._unflipped(node.right)
        return ast.BinOp(right, node.op, left) if left and right and isinstance(node.op, ast.Sub) else node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        callee = node.func
        if not isinstance(callee, ast.Name | ast.Attribute):
            raise Refusal(node, "only an operation can be called")
        short = callee.id if isinstance(callee, ast.Name) else callee.attr
        owner = self.visit(callee.value) if isinstance(callee, ast.Attribute) else None
        arguments = [self.visit(argument) for argument in node.args]
        keywords = [ast.keyword(keyword.arg, self.visit(keyword.value)) for keyword in node.keywords]
        parameters, named = _PARAMETERS.get(short), {keyword.arg: keyword.value for keyword in keywords}
        if parameters and len(arguments) <= len(parameters) and named.keys() <= set(parameters[len(arguments) :]):
            given = [*arguments, *(named.get(parameter) for parameter in parameters[len(arguments) :])]
            if converted := self._method(node, short, owner, given) if owner else self._function(node, short, given):
                return converted
        if short in ("compute_depth", "coerce_to_numeric"):
            short = other_names("Region" if owner else "").get(short, short)
        return ast.Call(ast.Attribute(owner, short, ast.Load()) if owner else name(short), arguments, keywords)

    def _method(self, place: ast.Call, short: str, owner: ast.expr, given: list[ast.expr | None]) -> ast.expr | None:
        renamed = ast.Attribute(owner, other_names("Region").get(short, short), ast.Load())
        match short, given:
            case "find" | "exists" | "best_text_match", [ast.expr() as first, *_]:
                return ast.Call(renamed, [first], [])
            case "simple_query", [question]:
                return ast.Call(renamed, [question or ast.Constant("What is this?")], [])
            case "verify_property", [ast.expr() as thing, ast.expr() as quality]:
                # The object may be a part of the region, such as a person's shirt, so `looks` would not do.
                return build("_0.check(_1)", owner, _formatted("Is the ", thing, " ", quality, "?"))
            case "llm_query", [ast.expr() as question, _]:
                return build("know(_0)", question)
            case "crop", [ast.expr() as left, ast.expr() as lower, ast.expr() as right, ast.expr() as upper]:
                if same(owner, name("image")):
                    return build(
                        "image.crop(_0, _1, _2, _3)", left, self._flip(upper, place), right, self._flip(lower, place)
                    )
                # A patch is cropped in its own coordinates.
                return build(
                    "_0.crop(_0.left + _1, _0.bottom - _2, _0.left + _3, _0.bottom - _4)",
                    owner,
                    left,
                    upper,
                    right,
                    lower,
                )
            case "overlaps_with", [ast.expr() as left, ast.expr() as lower, ast.expr() as right, ast.expr() as upper]:
                edges = [left, self._flip(upper, place), right, self._flip(lower, place)]
                # Unlike `overlaps`, this holds for a region and itself, as it does in ViperGPT.
                other = left.value if isinstance(left, ast.Attribute) else left
                if same(
                    ast.List(edges),
                    ast.List([build(f"_0.{edge}", other) for edge in ("left", "top", "right", "bottom")]),
                ):
                    return build("gap(_0, _1) <= 0", owner, other)
                return build("_0.left <= _3 and _0.right >= _1 and _0.top <= _4 and _0.bottom >= _2", owner, *edges)
            case "overlaps_with", [ast.expr() as other, None, None, None]:
                return build("gap(_0, _1) <= 0", owner, other)
        return None

    def _function(self, place: ast.Call, short: str, given: list[ast.expr | None]) -> ast.expr | None:
        match short, given:
            case "ImagePatch", [ast.expr() as picture, None, None, None, None]:
                return picture
            case "ImagePatch", [ast.expr() as picture, *edges]:
                return self._method(place, "crop", picture, edges)
            case "llm_query", [ast.expr() as question, _]:
                return build("know(_0)", question)
            case "distance", [ast.expr() as a, ast.expr() as b]:
                return build("gap(_0, _1)", a, b)
            case "bool_to_yesno", [ast.expr() as test]:
                return build('"yes" if _0 else "no"', test)
            case "best_image_match", [ast.expr() as regions, ast.expr() as content, wants_index]:
                if isinstance(content, ast.List) and content.elts:
                    parts = [part for text in content.elts for part in (", ", text)][1:]
                    content = _formatted(*parts) if content.elts[1:] else content.elts[0]
                if wants_index is None or is_constant(wants_index, False):
                    return build("best(_0, _1)", regions, content)
                return build("_0.index(best(_0, _1))", regions, content) if is_constant(wants_index, True) else None
        return None
