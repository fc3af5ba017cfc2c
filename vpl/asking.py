"""Answers a question about pictures: writes a program, refines it on a few of them, and runs it on all."""

import logging
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Protocol

from vpl import types
from vpl.chat import LLM, Guided
from vpl.compiler.core import Program
from vpl.compiler.params import bind_params
from vpl.diagnostics import Diagnostic
from vpl.errors import SetupError
from vpl.generate.draft import Draft, Note, Round, WritingError
from vpl.generate.library import Library
from vpl.generate.method import Method
from vpl.generate.prompt import Usable
from vpl.generate.question import Question
from vpl.generate.similarity import Embedder
from vpl.generate.verify import verify_text, withheld
from vpl.generate.writer import NoProgram, Writer, notes_of
from vpl.refine import direct, feedback
from vpl.refine.rounds import refine
from vpl.runtime.pictures import PictureSource
from vpl.runtime.plan import plan
from vpl.runtime.roles import Models
from vpl.runtime.runner import Result, Review
from vpl.runtime.values import Picture
from vpl.specs import QuestionType, Role

PICTURES_TRIED = 3

log = logging.getLogger("vpl")


class Run(Protocol):
    def __call__(
        self,
        program: Program,
        pictures: Iterable[PictureSource],
        params: Mapping[str, Any] | None,
        review: Review | None,
    ) -> Generator[Result, None, None]: ...


class Asker:
    def __init__(self, writer: Writer, run: Run) -> None:
        self.writer, self._run = writer, run
        self._tried: dict[str, tuple[Sequence[PictureSource], list[Result]]] = {}
        """The results of the latest trials, by program, so that a few pictures need not be run again."""

    @classmethod
    def of(
        cls,
        llm: LLM,
        method: Method,
        question_types: Mapping[str, QuestionType],
        library: Library,
        embedder: Callable[[], Embedder],
        models: Models,
        run: Run,
    ) -> "Asker":
        method = method.for_llm(is_embedded=isinstance(llm, Guided))

        def offers(role: Role) -> bool:
            return (role != "write" or method.share_text) and models.offers(role)

        def obstacles(program: Program) -> list[Diagnostic]:
            return plan(program, bind_params(program, {}), models).obstacles or withheld(
                program, models.offers, method.share_text
            )

        return cls(Writer(llm, method, question_types, library, embedder, Usable(offers), obstacles), run)

    def draft(
        self, question: Question, pictures: Sequence[PictureSource], human: str = "", question_type: str | None = None
    ) -> Draft:
        draft = self.writer.prepare(question, question_type)
        try:
            self.writer.write(draft)
        except WritingError as error:
            program = (
                direct.direct_program(question) if self.writer.method.direct and isinstance(error, NoProgram) else None
            )
            if program is None:
                error.draft = draft
                raise
            log.warning("%s\n\nThe question goes to the answerer whole.", error)
            draft.rounds.append(Round(program.source.text, program))
            draft.source = "direct"
            return draft
        self.refine(draft, pictures, human)
        for doubt in verify_text(draft.program.source.text, draft.question).doubts:
            log.warning("read this program before you trust it: %s", doubt.message)
        return draft

    def adopt(self, program: Program, pictures: int) -> Draft:
        """A draft that starts from a saved program, whose first line is its question."""
        first = program.source.text.partition("\n")[0]
        if not first.startswith("#") or not first.strip("# "):
            raise SetupError(f"{program.source.name} needs its question in a comment on the first line, for the LLM")
        question = Question.asked(first.lstrip("# "), pictures * program.together)
        draft = self.writer.prepare(question)
        verdict = verify_text(program.source.text, question)
        draft.rounds.append(Round(program.source.text, program, notes_of(verdict) if verdict.program else []))
        return draft

    def refine(self, draft: Draft, pictures: Sequence[PictureSource], human: str = "") -> None:
        """Over many pictures, a few from across them are tried, and then one program is fixed for all."""
        method, before = self.writer.method, draft.rounds[draft.chosen]
        if method.refine == "never" and not human and not method.learn:
            return
        stride = max(len(pictures) // PICTURES_TRIED, 1)
        sample = pictures if draft.question.together else pictures[::stride][:PICTURES_TRIED]
        self._tried.clear()
        refine(
            draft,
            self.writer,
            self._trial(replace(draft.question, remarks=human or draft.question.remarks), sample),
            human,
        )
        best = draft.rounds[draft.chosen]
        if human and best is before:
            log.warning("%s wrote no other program that checks, so this one stays", self.writer.llm.name)
        elif method.learn and (human or (best.doubt == 0 and best.answered)):
            self.writer.remember(draft, corrected=bool(human))

    def _trial(
        self, question: Question, sample: Sequence[PictureSource]
    ) -> Callable[[Program], tuple[list[Note], str, bool]]:
        method = self.writer.method
        kinds = (method.signals or ()) if method.share_text and method.refine != "never" else ()

        def trial(program: Program) -> tuple[list[Note], str, bool]:
            # An edit can take minutes, and there is no judging it, so it is neither tried nor learned.
            if program.gives_pictures:
                return [], "an edited picture", False
            notes: list[Note] = []
            outcomes: dict[int, str | None] = {}
            settle = settler(question, program, method.direct)

            def review(models: Models, pictures: list[Picture], result: Result) -> None:
                notes.extend(feedback.review(models, pictures, result, question, kinds, method.refine == "always"))
                outcomes[id(result)] = feedback.summary(result.answer) if result.status == "ok" else None
                settle(models, pictures, result)

            results = list(self._run(program, sample, None, review))
            self._tried[program.source.text] = sample, results
            answered = any(outcomes.values())
            # In a collection, it is no fault of the program's that some pictures lack what it looks for.
            notes = [
                replace(note, doubt=0.0 if answered and note.doubt == 1 else note.doubt / len(results))
                for note in notes
            ]
            return notes, "; ".join(outcomes.get(id(result)) or "no answer" for result in results), answered

        return trial

    def answers(
        self, draft: Draft, pictures: Sequence[PictureSource], params: Mapping[str, Any] | None = None
    ) -> Generator[Result, None, None]:
        sample, results = self._tried.pop(draft.program.source.text, ((), []))
        if results and not draft.program.params and list(map(id, sample)) == list(map(id, pictures)):
            return (result for result in results)
        return self._run(
            draft.program, pictures, params, settler(draft.question, draft.program, self.writer.method.direct)
        )


def settler(question: Question, program: Program, may_ask: bool) -> Review:
    """What `ask` does with each picture's result. The answerer's word can stand only for a plain answer."""
    if question.remarks:
        return lambda *_: None  # The user has said how the question is to be answered.
    is_plain = program.answer_type in (types.BOOL, types.INT, types.FLOAT, types.STR)
    return lambda models, pictures, result: direct.settle(models, pictures, result, question, may_ask and is_plain)
