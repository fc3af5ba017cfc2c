"""Refines a draft from feedback, for as long as there is a reason to, and keeps the best program, not the last."""

import logging
from collections.abc import Callable
from dataclasses import replace

from vpl import specs
from vpl.chat import Message
from vpl.compiler.core import Program
from vpl.compiler.rules.dropped_word import objects_left_out
from vpl.compiler.rules.view import FINDERS, View
from vpl.generate.draft import Draft, Note, Round, WritingError
from vpl.generate.masking import as_example
from vpl.generate.recall import body_of
from vpl.generate.writer import Writer

Trial = Callable[[Program], tuple[list[Note], str, bool]]
"""Runs a program on a few pictures, and gives the feedback, the answers in words, and whether there was any."""

_NOTES_SENT = 12

log = logging.getLogger("vpl")


def refine(draft: Draft, writer: Writer, trial: Trial, human: str = "") -> None:
    """With `human`, the first new program that checks replaces the old one, whatever else is said against it."""
    method, best = writer.method, draft.rounds[draft.chosen]
    _try(best, trial)
    if human:
        draft.question = replace(draft.question, remarks=f"{draft.question.remarks} {human}".strip())
        best.notes.append(Note("human", human, doubt=10.0))
    latest, seen = best, {body_of(one.text) for one in draft.rounds}
    for _ in range(max(method.rounds, 1) if human else method.rounds if method.refine != "never" else 0):
        notes = _sendable(latest, writer)
        # A program that the user has corrected is not second-guessed.
        is_corrected = bool(draft.question.remarks)
        is_doubted = any(note.doubt >= (2 if is_corrected else 0.01) for note in notes)
        if not (is_doubted or (method.refine == "always" and not is_corrected)):
            break
        log.info("refining: %s", max(notes, key=lambda note: note.doubt).text if notes else "as scheduled")
        try:
            writer.generate(draft, [*draft.prompt, *_request(latest, notes, draft)])
        except WritingError as error:
            if human:
                raise
            log.warning("keeping the program as it is: %s", error)
            break
        latest = draft.rounds[-1]
        if body_of(latest.text) in seen:
            latest.notes.append(Note("compile", "this program has been tried already", doubt=2.0))
            break
        seen.add(body_of(latest.text))
        _judge(latest, best, draft, trial, human)
        if latest.program and latest.doubt < best.doubt + (method.refine == "always") * 1e-6:
            best, draft.source = latest, "llm"
    draft.chosen = next(position for position, one in enumerate(draft.rounds) if one is best)


def _try(one: Round, trial: Trial) -> None:
    if one.program and not one.outcome:
        notes, one.outcome, one.answered = trial(one.program)
        one.notes += notes


def _judge(new: Round, best: Round, draft: Draft, trial: Trial, human: str) -> None:
    if new.program is None or best.program is None:
        new.notes += [Note("human", human)] if human else []
        return
    text = draft.question.text
    lost = [] if human else sorted(objects_left_out(new.program, text) - objects_left_out(best.program, text))
    if lost:
        new.notes.append(
            Note("compile", f"this no longer looks for the {lost[0]}, which the question names", doubt=5.0)
        )
    elif not human and not best.answered and _searches(best.program) and not _searches(new.program):
        # That is the direct answer under another name, and in the library it would stand in for good programs.
        new.notes.append(Note("compile", "this no longer looks for what the question names", doubt=5.0))
    else:
        _try(new, trial)


def _searches(program: Program) -> bool:
    return any(View(program).calls(*FINDERS))


def _sendable(one: Round, writer: Writer) -> list[Note]:
    """The notes of the chosen kinds, the weightiest first, without what the LLM may not be told."""
    kinds = {"human", *(writer.method.signals or ())}
    notes = [note for note in one.notes if note.kind in kinds or one.program is None]
    if not writer.method.share_text:
        notes = [note if note.neutral is None else replace(note, text=note.neutral) for note in notes]
    return sorted((note for note in dict.fromkeys(notes) if note.text), key=lambda note: -note.doubt)[:_NOTES_SENT]


def _request(one: Round, notes: list[Note], draft: Draft) -> list[Message]:
    def line(note: Note) -> str:
        code = one.code_of(note)
        return f"- `{code}`: {note.text}" if code else f"- {'The user says: ' * (note.kind == 'human')}{note.text}"

    request = specs.prompts().refine.format(
        feedback="\n".join(map(line, notes)) or "- none", question=draft.question.text
    )
    return [Message("assistant", as_example(one.text, draft.question, masked=False)), Message("user", request.strip())]
