"""The configured LLM as the knower. It is asked each thing once, however many pictures raise it."""

import threading
from collections.abc import Hashable

from vpl.chat import LLM, Message
from vpl.runtime.cache import ResultCache
from vpl.runtime.scheduler import Kernel, call, once
from vpl.runtime.values import Failure

MAX_QUESTION_CHARACTERS = 4000
_ANSWERS_KEPT = 4096


class Knowledge:
    def __init__(self, llm: LLM, results: ResultCache) -> None:
        self._llm, self._results = llm, results
        self._kernel, self._lock = Kernel(self._run), threading.Lock()
        self._answers: dict[Hashable, str] = {}

    def know(self, instructions: str, question: str) -> str:
        if len(question) > MAX_QUESTION_CHARACTERS:
            raise Failure(f"the text for the LLM is longer than the limit of {MAX_QUESTION_CHARACTERS:,} characters")
        if len(self._answers) > _ANSWERS_KEPT:
            self._answers.clear()
        messages = [Message("system", instructions.strip()), Message("user", question)]
        key = getattr(self._llm, "identity", self._llm.name), *messages
        return once(self._answers, key, lambda: self._results.value(key, str, lambda: call(self._kernel, messages)))

    def _run(self, chats: list[list[Message]]) -> list[str]:
        with self._lock:
            reply = self._llm.reply(chats[0])
        text = reply.answer.strip()
        if reply.ending == "refused" or not text:
            raise Failure(f"{self._llm.name} gave no answer")
        return [text]
