"""AdaCoder's compression phase: short definitions, and for each question type its operations and a few snippets.

An LLM may write both, but the compiler has the last word on each.
"""

import hashlib
import logging
import re
from collections.abc import Collection, Mapping
from pathlib import Path

import msgspec

from vpl import specs
from vpl.chat import LLM, Message
from vpl.compiler import core
from vpl.compiler.signatures import relations, signatures
from vpl.diagnostics import Source
from vpl.generate.question import Question
from vpl.generate.shorthand import spell_out
from vpl.generate.verify import verify
from vpl.specs import Compressed, Example, QuestionType, TypePrompt

SNIPPET_CHARACTERS = 900
DEFINITION_CHARACTERS = 60
_SNIPPETS_WRITTEN = 5
BUNDLED = Path(specs.__file__).with_name("compressed.yaml")

Types = Mapping[str, QuestionType]

log = logging.getLogger("vpl")


def specs_mark(types: Types) -> str:
    """It changes with anything that a compressed prompt, or a program in the library, may rest on."""
    operations = {name: msgspec.structs.replace(spec, function="") for name, spec in specs.operations().items()}
    return hashlib.sha256(msgspec.json.encode([operations, types], order="sorted")).hexdigest()[:12]


def call_text(name: str) -> str:
    """An operation as a prompt shows it: `r.the(name) -> Region`."""
    text = re.sub(r": [\w\[\]| ]+?(?=,|\)| =)|, \*\*relations: Region|, /", "", signatures(name)[0].text)
    return {"Region": "r.", "Image": "image.", "": ""}[name.rpartition(".")[0]] + re.sub(r" = [^,)]+", "=", text)


def prompted_operations() -> list[str]:
    return [name for name, spec in specs.operations().items() if spec.question_types or spec.function]


def full_reference(operations: Collection[str]) -> str:
    """Every operation with its whole description and an example, as ViperGPT's prompt has them."""
    lines = []
    for name in operations:
        spec = specs.operations()[name]
        lines += [
            f"{call_text(name)} # {spec.short}. {spec.long}".strip(),
            *(f"    {one}" for one in spec.examples[:1]),
        ]
    related = ", ".join(name for name in relations() if f"Region.{name}" in operations)
    properties = [f"r.{name.removeprefix('Region.')}" for name in specs.operations() if signatures(name)[0].is_property]
    return "\n".join([*lines, specs.prompts().relations.format(relations=related).strip(), ", ".join(properties)])


def operations_in(program: core.Program) -> set[str]:
    applied = [node for node in core.walk(program.root) if isinstance(node, core.Apply)]
    relations = {f"Region.{keyword}" for node in applied for keyword in node.keywords}
    return ({node.operation for node in applied} | relations) & specs.operations().keys()


def load_compressed(path: Path | None, types: Types) -> Compressed:
    """The set in the file, or the bundled one. If the specs have changed since, one made from them with no LLM."""
    found = specs.load(path or BUNDLED, Compressed)
    if found.specs == specs_mark(types) and found.types.keys() >= types.keys():
        return found
    if path:
        log.warning("%s was made from other specs or lacks a type, and is not used. `vpl compress` makes it anew", path)
    return compress(types)


def compress(types: Types, llm: LLM | None = None) -> Compressed:
    """With no LLM, or where it gives too little that passes, the specs' own short texts and examples serve."""
    reference = specs.prompts().instructions + full_reference(prompted_operations())
    definitions = {name: specs.operations()[name].short for name in prompted_operations()}
    if llm:
        definitions |= _shortened(_ask(llm, reference, specs.prompts().shorten), definitions)
    prompts = {}
    for name, spec in types.items():
        written = _written(llm, reference, name, spec) if llm else []
        own = [Example(question, program) for question, program in spec.examples.items()]
        prompts[name] = _type_prompt(name, spec, written + own)
    return Compressed(specs=specs_mark(types), llm=llm.name if llm else "", definitions=definitions, types=prompts)


def _ask(llm: LLM, reference: str, request: str) -> str:
    reply = llm.reply([Message("system", reference, fixed=True), Message("user", request.strip())])
    text = reply.answer
    return text.rpartition("\n")[0] if reply.ending == "cut off" else text


def _shortened(reply: str, definitions: dict[str, str]) -> dict[str, str]:
    """The LLM's descriptions that are short, and stand after exactly the signature that the specs have."""
    names = {_squeezed(call_text(name)): name for name in definitions}
    accepted = {}
    for line in reply.splitlines():
        signature, _, description = line.replace("`", "").lstrip("-* ").partition("#")
        if _squeezed(signature) in names and 0 < len(description.strip()) <= DEFINITION_CHARACTERS:
            accepted[names[_squeezed(signature)]] = description.strip()
    log.info("%d of %d definitions passed; the others keep the specs' short text", len(accepted), len(definitions))
    return accepted


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _written(llm: LLM, reference: str, name: str, spec: QuestionType) -> list[Example]:
    inputs = "`images`" if spec.together else "`image`"
    request = specs.prompts().write_snippets.format(definition=spec.definition, inputs=inputs, like=spec.asked[0])
    pieces = re.split(r"(?m)^[#*\s]*Q(?:uestion)?:\**\s*(.+)$", _ask(llm, reference, request))
    examples = []
    for text, body in list(zip(pieces[1::2], pieces[2::2], strict=True))[:_SNIPPETS_WRITTEN]:
        question = Question(" ".join(text.split()), 2 * spec.together)
        verdict = verify(body, question)
        if verdict.program is None:
            report = Source(verdict.text).render(verdict.faults[0])
            request = specs.prompts().repair.format(report=f"{verdict.text}\n{report}", question=question.text)
            verdict = verify(_ask(llm, reference, request), question)
        if verdict.program and not verdict.doubts:
            examples.append(Example(question.text, verdict.brief))
    log.info("%s: %d of %d snippets passed", name, len(examples), len(pieces) // 2)
    return examples


def _type_prompt(name: str, spec: QuestionType, examples: list[Example]) -> TypePrompt:
    needed = {operation for operation, own in specs.operations().items() if name in own.question_types}
    needed |= {operation for operation, own in specs.operations().items() if own.function and not own.question_types}
    snippets: list[Example] = []
    room = SNIPPET_CHARACTERS
    for example in examples:
        room -= len(example.question) + len(example.program)
        if room < 0 and snippets:
            break
        verdict = verify(example.program, Question(example.question, 2 * spec.together))
        if verdict.program is None:
            log.warning(
                "the example %r of the type %s is left out: %s", example.question, name, verdict.faults[0].message
            )
            continue
        is_mended = verdict.text.strip() != spell_out(example.program, verdict.question).strip()
        snippets.append(Example(example.question, verdict.brief) if is_mended else example)
        needed |= operations_in(verdict.program)
    return TypePrompt([operation for operation in specs.operations() if operation in needed], snippets)


def to_yaml(compressed: Compressed) -> str:
    import yaml

    text = yaml.safe_dump(msgspec.to_builtins(compressed), sort_keys=False, allow_unicode=True, width=200)
    return f"# Written by `vpl compress`.\n{text}"
