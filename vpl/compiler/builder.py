"""Builds syntax nodes as the parser reduces the grammar's rules. Each method is named after its rule."""

from functools import partial
from typing import Any

from lark import Token, Transformer, v_args
from msgspec import structs

from vpl.compiler import literals
from vpl.compiler import syntax as s
from vpl.compiler.layout import span_of
from vpl.diagnostics import Span

Expressions = tuple[s.Expression, ...]


def _name(token: Token) -> s.Name:
    return s.Name(span_of(token), token.value)


def _between(first: Token | s.Node, last: Token | s.Node) -> Span:
    start, end = (span_of(part) if isinstance(part, Token) else part.span for part in (first, last))
    return start.to(end)


@v_args(inline=True)
class Builder(Transformer[Token, Any]):
    def parse_inside(self, token: Token, span: Span) -> s.Expression:
        """The expression at `span`, which lies inside an f-string token."""
        raise NotImplementedError

    def _all(self, *parts: Any) -> tuple[Any, ...]:
        return parts

    start = arguments = items = fields = clauses = _all

    def if_header(self, keyword: Token, condition: s.Expression) -> s.Branch:
        return s.Branch(_between(keyword, condition), condition)

    def else_header(self, keyword: Token) -> s.Branch:
        return s.Branch(span_of(keyword), None)

    def for_header(self, keyword: Token, target: Token, _: Token, items: s.Expression) -> s.For:
        return s.For(_between(keyword, items), _name(target), items)

    def bind(self, name: Token, value: s.Expression) -> s.Bind:
        return s.Bind(_between(name, value), _name(name), value)

    def param(self, keyword: Token, name: Token, value: s.Expression) -> s.Param:
        return s.Param(_between(keyword, value), _name(name), value)

    def return_(self, keyword: Token, value: s.Expression) -> s.Return:
        return s.Return(_between(keyword, value), value)

    def discard(self, value: s.Expression) -> s.Discard:
        return s.Discard(value.span, value)

    def conditional(
        self, then: s.Expression, _: Token, test: s.Expression, __: Token, other: s.Expression
    ) -> s.Conditional:
        return s.Conditional(_between(then, other), test, then, other)

    def lambda_(self, keyword: Token, parameter: Token, body: s.Expression) -> s.Lambda:
        return s.Lambda(_between(keyword, body), _name(parameter), body)

    def logical(self, left: s.Expression, operator: Token, *rest: Any) -> s.Logical:
        earlier = left.operands if isinstance(left, s.Logical) and left.operator == operator else (left,)
        return s.Logical(_between(left, rest[-1]), operator.value, (*earlier, *rest[::2]))

    def unary(self, operator: Token, operand: s.Expression) -> s.Unary:
        return s.Unary(_between(operator, operand), operator.value, operand)

    def binary(self, left: s.Expression, operator: Token, right: s.Expression) -> s.Binary:
        return s.Binary(_between(left, right), operator.value, left, right)

    def comparator(self, *words: Token) -> str:
        return " ".join(words)

    def comparison(self, *parts: Any) -> s.Comparison:
        return s.Comparison(_between(parts[0], parts[-1]), parts[1::2], parts[::2])

    def attribute(self, owner: s.Expression, name: Token) -> s.Attribute:
        return s.Attribute(_between(owner, name), owner, _name(name))

    def call(self, callee: s.Expression, _: Token, arguments: Expressions | None, close: Token) -> s.Call:
        return s.Call(_between(callee, close), callee, arguments or ())

    def call_over(
        self, callee: s.Expression, _: Token, item: s.Expression, clauses: tuple[s.Clause, ...], close: Token
    ) -> s.Call:
        return s.Call(
            _between(callee, close), callee, (s.Comprehension(_between(item, clauses[-1]), item, clauses, lazy=True),)
        )

    def keyword(self, name: Token, value: s.Expression) -> s.Keyword:
        return s.Keyword(_between(name, value), _name(name), value)

    def index(self, owner: s.Expression, _: Token, index: s.Expression, close: Token) -> s.Index:
        return s.Index(_between(owner, close), owner, index)

    def slice(self, owner: s.Expression, _: Token, start: Any, stop: Any, step: Any, close: Token) -> s.Slice:
        return s.Slice(_between(owner, close), owner, (start, stop, step))

    def name(self, token: Token) -> s.Name:
        return _name(token)

    def number(self, token: Token) -> s.Literal:
        return literals.number(token.value, span_of(token))

    def boolean(self, token: Token) -> s.Literal:
        return s.Literal(span_of(token), token.value == "True")

    def string(self, *tokens: Token) -> s.Expression:
        span = _between(tokens[0], tokens[-1])
        parts = [
            part
            for token in tokens
            for part in literals.string(token.value, span_of(token), partial(self.parse_inside, token))
        ]
        texts = [str(part.value) for part in parts if isinstance(part, s.Literal)]
        return s.Literal(span, "".join(texts)) if len(texts) == len(parts) else s.Template(span, tuple(parts))

    def group(self, opening: Token, inner: s.Expression, close: Token) -> s.Expression:
        return structs.replace(inner, span=_between(opening, close))

    def tuple_(self, opening: Token, first: s.Expression, rest: Expressions | None, close: Token) -> s.Tuple:
        return s.Tuple(_between(opening, close), (first, *(rest or ())))

    def comprehension(
        self, opening: Token, item: s.Expression, clauses: tuple[s.Clause, ...], close: Token
    ) -> s.Comprehension:
        return s.Comprehension(_between(opening, close), item, clauses, lazy=opening == "(")

    def clause(self, keyword: Token, target: Token, *rest: Any) -> s.Clause:
        return s.Clause(_between(keyword, rest[-1]), _name(target), rest[1], rest[3::2])

    def list_(self, opening: Token, items: Expressions | None, close: Token) -> s.List:
        return s.List(_between(opening, close), items or ())

    def field(self, key: s.Expression, value: s.Expression) -> s.Field:
        return s.Field(_between(key, value), key, value)

    def record(self, opening: Token, fields: tuple[s.Field, ...], close: Token) -> s.Record:
        return s.Record(_between(opening, close), fields)
