"""In a prompt and a reply, the names `question` and `options` stand for what the question itself says.

An LLM that need not copy the question writes a third of the tokens, and cannot miscopy it.
"""

import json
from collections.abc import Iterator

from vpl import words
from vpl.compiler import syntax as s
from vpl.compiler.fixes import apply_edits
from vpl.compiler.parser import parse
from vpl.diagnostics import Edit
from vpl.generate.question import Question


def quoted(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def spell_out(text: str, question: Question) -> str:
    nodes = list(s.walk(parse(text)[0]))
    meanings = {"question": question.text, "options": list(question.expected.options)}
    bound = {node.name.text for node in nodes if isinstance(node, s.Bind | s.Param)}
    labels = {id(node.name) for node in nodes if isinstance(node, s.Keyword | s.Attribute)}
    edits = [
        Edit(node.span, _like(text[slice(*node.span)], node.text, quoted(meanings[node.text])))
        for node in nodes
        if isinstance(node, s.Name) and meanings.get(node.text) and node.text not in bound and id(node) not in labels
    ]
    return apply_edits(text, edits)


def _like(written: str, name: str, value: str) -> str:
    """A name's span takes in the brackets around it."""
    return written.replace(name, value)


def abbreviations(tree: s.Module, question: Question) -> Iterator[Edit]:
    for node in s.walk(tree):
        if isinstance(node, s.Literal) and isinstance(node.value, str):
            if words.split(node.value) == question.words and len(question.words) > 1:
                yield Edit(node.span, "question")
        elif isinstance(node, s.List) and node.items:
            texts = tuple(getattr(item, "value", None) for item in node.items)
            yield from [Edit(node.span, "options")] if texts == question.expected.options else []
