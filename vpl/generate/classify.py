"""Decides a question's type: locally from the types' example questions, or as AdaCoder does, by asking the LLM."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from vpl import specs
from vpl.chat import LLM, Guided, Message, Reply
from vpl.generate.question import Question
from vpl.generate.shorthand import quoted
from vpl.generate.similarity import Embedder, WordSpace, features
from vpl.specs import QuestionType

_RIDGE = 0.3
# The weights of likeness in word sequences, in the encoded form, and in the encoded question itself.
_WEIGHTS = (1.0, 0.6, 0.3)


class Classifier:
    """Kernel ridge regression over the example questions, which takes milliseconds to fit."""

    def __init__(self, types: Mapping[str, QuestionType], embedder: Embedder) -> None:
        self._types, self._embedder = types, embedder
        known = [(Question(text, 2 * spec.together), name) for name, spec in types.items() for text in spec.asked]
        questions = [question for question, _ in known]
        self._space = WordSpace(map(features, questions))
        self._vectors = self._joined(self._space.vectors, questions)
        targets = np.array([[own == name for name in types] for _, own in known], np.float32)
        self._fit = np.linalg.solve(self._vectors @ self._vectors.T + _RIDGE * np.eye(len(known)), targets)

    def _joined(self, sequences: NDArray[np.float32], questions: Sequence[Question]) -> NDArray[np.float32]:
        forms = self._embedder.embed([" ".join(question.form) for question in questions])
        texts = self._embedder.embed([question.text for question in questions])
        return np.hstack([weight**0.5 * part for weight, part in zip(_WEIGHTS, (sequences, forms, texts), strict=True)])

    def classify(self, question: Question) -> str:
        [vector] = self._joined(self._space.vector(features(question))[None], [question])
        scores = dict(zip(self._types, self._vectors @ vector @ self._fit, strict=True))
        return max(fitting_types(self._types, question), key=scores.__getitem__)


def _for_its_pictures(types: Mapping[str, QuestionType], question: Question) -> list[str]:
    return [name for name, spec in types.items() if spec.together == bool(question.together)] or list(types)


def fitting_types(types: Mapping[str, QuestionType], question: Question) -> list[str]:
    """The types that agree with the number of pictures, and as far as possible with what is asked for."""
    names, kind = _for_its_pictures(types, question), question.expected.kind
    if pattern := question.pattern:
        names = [
            name for name in names if any(Question(one).pattern == pattern for one in types[name].examples)
        ] or names
    return [name for name in names if kind == "anything" or kind in (types[name].answers or [kind])] or names


def classify_by_llm(types: Mapping[str, QuestionType], question: Question, llm: LLM) -> tuple[str, Reply]:
    names = _for_its_pictures(types, question)
    listing = "\n".join(f"{name}: {types[name].definition}" for name in names)
    system = Message("system", specs.prompts().classify.format(types=listing).strip(), fixed=True)
    messages = [system, Message("user", question.text)]
    if isinstance(llm, Guided):
        reply = llm.reply_under(messages, "start: " + " | ".join(map(quoted, names)))
    else:
        reply = llm.reply(messages)
    named = [word for word in re.findall(r"[\w-]+", reply.answer.lower()) if word in names]
    return (named or names)[0], reply
