"""From a question to a checked program: classify, recall, assemble, generate and repair."""

import logging
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property

from vpl import specs
from vpl.chat import LLM, Guided, Message, Reply
from vpl.compiler.api import compile
from vpl.compiler.core import Program
from vpl.diagnostics import Source, Span, did_you_mean
from vpl.errors import SetupError
from vpl.generate import recall
from vpl.generate.classify import Classifier, classify_by_llm
from vpl.generate.compress import load_compressed, operations_in, specs_mark
from vpl.generate.decoding import decoding_grammar
from vpl.generate.draft import Draft, Note, Round, WritingError
from vpl.generate.library import Entry, Library
from vpl.generate.masking import as_example
from vpl.generate.method import Method
from vpl.generate.prompt import Usable, preprompt, question_turn, step_comments, turns
from vpl.generate.question import Question
from vpl.generate.seeds import seeded
from vpl.generate.similarity import Embedder
from vpl.generate.verify import Obstacles, Verdict, verify, verify_text
from vpl.specs import Compressed, Example, QuestionType

MAX_REPAIRS = 2
_DIAGNOSTICS_SHOWN = 3
_MOST_STEPS = 6
# Whatever its type, a question can be put to the answerer, and an object can be found.
_ALWAYS = {"Region.ask", "Region.check", "Region.the"}

log = logging.getLogger("vpl")


class Writer:
    def __init__(
        self,
        llm: LLM,
        method: Method,
        types: Mapping[str, QuestionType],
        library: Library,
        embedder: Callable[[], Embedder],
        usable: Usable,
        obstacles: Obstacles,
    ) -> None:
        self.llm, self.method, self.types = llm, method, types
        self._library, self._embedder, self._usable, self._obstacles = library, embedder, usable, obstacles
        self.mark = specs_mark(types)
        if method.type is not None and method.type not in types:
            hint = did_you_mean(method.type, types) or f"use one of {', '.join(types)}"
            raise SetupError(f"there is no question type {method.type!r}: {hint}")

    @cached_property
    def _classifier(self) -> Classifier:
        return Classifier(self.types, self._embedder())

    @cached_property
    def _compressed(self) -> Compressed:
        return load_compressed(self.method.compressed, self.types)

    @cached_property
    def library(self) -> Library:
        """The library, seeded. If it cannot be used, one in memory stands in, and the file is left as it is."""
        try:
            return seeded(self._library, self.types)
        except SetupError as error:
            log.warning("going on without the program library: %s", error)
            return seeded(Library(None), self.types)

    def prepare(self, question: Question, question_type: str | None = None) -> Draft:
        """A draft with its type and prompt, and no program yet."""
        draft = Draft(question, question_type or self.method.type or "")
        if not draft.type and self.method.classifier == "llm":
            draft.type, reply = classify_by_llm(self.types, question, self.llm)
            draft.replies.append(reply)
        draft.type = draft.type or self._classifier.classify(question)
        fixed = preprompt(self.method.prompt, self._compressed, draft.type, bool(question.together), self._usable)
        examples, needed = self._examples(question, draft.type)
        needed |= {"best", "Region.find"} if question.expected.kind == "region" else set()
        draft.steps = self._steps(draft)
        draft.operations = [name for name in specs.operations() if name in fixed.operations or name in needed | _ALWAYS]
        draft.prompt = [*fixed.messages(), *turns(examples), question_turn(question.text, draft.steps, examples)]
        return draft

    def _examples(self, question: Question, question_type: str) -> tuple[list[Example], set[str]]:
        """The library's closest programs, the closest last, and the operations in them."""
        examples: list[Example] = []
        needed: set[str] = set()
        for entry in recall.nearest(self._entries(), question, question_type) if self.method.examples else ():
            known = recall.question_of(entry)
            program = verify_text(recall.body_of(entry.program), known, self._obstacles).program
            if program and len(examples) < self.method.examples:
                examples.insert(0, Example(known.text, as_example(program.source.text, known, bool(self.method.mask))))
                needed |= operations_in(program) if entry.type == question_type else set()
        return examples, needed

    def _entries(self) -> list[Entry]:
        """The seeds, and what this LLM has written. Questions put to one LLM are never shown to another."""
        return [entry for entry in self.library.entries() if entry.llm in ("", self.llm.name) and entry.doubt < 1]

    def _steps(self, draft: Draft) -> list[str]:
        if self.method.steps != "llm":
            return draft.question.steps if self.method.steps == "rules" else []
        request = [Message("system", specs.prompts().decompose.strip(), True), Message("user", draft.question.text)]
        draft.replies.append(self.llm.reply(request))
        lines = draft.replies[-1].answer.splitlines()
        steps = (" ".join(re.sub(r"^\W*(step)? ?\d*\W*", "", line, flags=re.IGNORECASE).split()) for line in lines)
        return ["".join(filter(str.isprintable, step[:200])) for step in steps if step][:_MOST_STEPS]

    def write(self, draft: Draft) -> None:
        """Add rounds to the draft until one has a program. Raises `WritingError` if none does."""
        if self.method.reuse and self._recall(draft):
            return
        messages = list(draft.prompt)
        for _ in range(1 + MAX_REPAIRS):
            verdict = self.generate(draft, messages)
            if verdict.program:
                return
            source = Source(verdict.text)
            report = "\n\n".join(map(source.render, verdict.faults[:_DIAGNOSTICS_SHOWN]))
            if len(draft.rounds) > 1 and draft.rounds[-1].text == draft.rounds[-2].text:
                break
            log.info("asking for a repair: %s", verdict.faults[0].message)
            request = specs.prompts().repair.format(report=report, question=draft.question.text)
            messages += [Message("assistant", verdict.text.strip()), Message("user", request.strip())]
        tries = len(draft.rounds)
        raise NoProgram(
            f"{self.llm.name} wrote no working program in {tries} tries. The last one:\n\n{source.text}\n{report}"
        )

    def _recall(self, draft: Draft) -> bool:
        # The seeds were written for the bundled model, and stand in for no other.
        is_default = self.llm.name == f"local:{specs.lineups().default['write'].name}"
        entries = [entry for entry in self._entries() if entry.llm or is_default]
        for entry, text in recall.reusable(entries, draft.question):
            asked = replace(draft.question, remarks="corrected") if entry.origin == "corrected" else draft.question
            verdict = verify_text(text, asked, self._obstacles)
            is_same = recall.is_same(entry, draft.question)
            if verdict.program and (is_same or (entry.specs == self.mark and not verdict.doubts)):
                draft.source, draft.entry, draft.question = "library", entry, asked
                draft.rounds.append(as_round(verdict, draft))
                return True
        return False

    def generate(self, draft: Draft, messages: list[Message]) -> Verdict:
        """One call of the LLM, which adds one round."""
        if isinstance(self.llm, Guided) and self.method.grammar:
            reply = self.llm.reply_under(messages, decoding_grammar(draft.question, draft.operations))
        else:
            reply = self.llm.reply(messages)
        draft.replies.append(reply)
        verdict = verify(self._text_of(reply), draft.question, self._obstacles)
        draft.rounds.append(as_round(verdict, draft))
        return verdict

    def _text_of(self, reply: Reply) -> str:
        name = self.llm.name
        if reply.ending == "refused":
            raise WritingError(f"{name} refused to write a program for this question")
        if reply.ending == "cut off":
            raise WritingError(
                f"the reply of {name} was cut off at its token limit. Try a simpler question, or another model"
            )
        if not reply.text.strip():
            raise WritingError(f"{name} gave an empty reply")
        return reply.text

    def remember(self, draft: Draft, corrected: bool = False) -> None:
        """Offer the chosen program to the library, and tell it how the one that it gave has fared."""
        best, question = draft.rounds[draft.chosen], draft.question
        entry = Entry(
            question.text,
            best.text,
            question.together,
            draft.type,
            self.llm.name,
            self.mark,
            "corrected" if corrected else "learned",
            best.doubt,
        )
        try:
            if draft.entry and draft.source == "llm" and recall.is_same(draft.entry, question):
                self.library.doubt(draft.entry, draft.rounds[0].doubt)
            if draft.source == "llm":
                draft.is_learned = bool(self.library.offer([entry]))
        except SetupError as error:
            log.warning("the program was not added to the library: %s", error)


class NoProgram(WritingError):
    """The LLM replied, but every program had errors."""


def notes_of(verdict: Verdict, shift: int = 0) -> list[Note]:
    """`shift` is the length of what is put before the program's text."""
    return [
        Note(
            "compile",
            f"{found.message}: {found.hint}",
            Span(found.span.start + shift, found.span.end + shift),
            0.6 if verdict.program else 2.0,
        )
        for found in verdict.faults + verdict.doubts
    ]


def as_round(verdict: Verdict, draft: Draft) -> Round:
    steps = [] if re.search(r"(?m)^\s*#\s*(\d|step)", verdict.text) else step_comments(draft.steps)
    head = "".join(f"{line}\n" for line in (f"# {draft.question.text}", *steps))
    head = "" if verdict.text.startswith(f"# {draft.question.text}\n") else head
    text = head + verdict.text
    program: Program | None = compile(text) if verdict.program else None
    return Round(text, program, notes_of(verdict, len(head)))
