"""Joins the compiler, generation and the runtime. The CLI is a thin layer over this."""

import gc
import os
from collections.abc import Generator, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from PIL import Image

from vpl.chat import LLM, as_text
from vpl.compiler.core import Program
from vpl.compiler.params import bind_params
from vpl.errors import SetupError
from vpl.folders import cache_folder, find_files
from vpl.generate.draft import Draft
from vpl.generate.library import Library, library_path
from vpl.generate.method import Method
from vpl.generate.providers import PROVIDERS
from vpl.generate.question import Question
from vpl.runtime.cache import ResultCache
from vpl.runtime.explain import Explanation, explain
from vpl.runtime.models.causal import LocalLLM
from vpl.runtime.models.device import Device, choose_device
from vpl.runtime.models.registry import OnnxModels
from vpl.runtime.operations import own
from vpl.runtime.pictures import SUFFIXES, PictureSource, snapshot
from vpl.runtime.plan import Plan, plan
from vpl.runtime.roles import PLAYERS, Models
from vpl.runtime.runner import Result, Review, Runner
from vpl.settings import Settings, choose_model
from vpl.specs import Compressed

if TYPE_CHECKING:
    from vpl.asking import Asker

Pictures = PictureSource | Iterable[PictureSource]


class Session:
    """Keeps models warm between runs. Use it from one thread at a time.

    `llm` is as for `--llm`, or an object of your own; `models` replaces the vision models. Without `library`, the
    program library is a fresh one in memory.
    """

    def __init__(
        self,
        *,
        device: str | Device = "auto",
        cache: bool = True,
        llm: str | LLM | None = None,
        base_url: str | None = None,
        settings: Settings | str | os.PathLike[str] | None = None,
        method: Method | None = None,
        library: bool = True,
        models: Models | None = None,
    ) -> None:
        self.device = choose_device(device) if isinstance(device, str) else device
        self._results = ResultCache(cache_folder() / "results" if cache else None)
        self.settings = settings if isinstance(settings, Settings) else Settings.load(settings)
        self.settings.apply()
        self.store = OnnxModels(self.settings.lineup(), self.device, self._results, lambda: self.llm)
        self.models = models or self.store
        self._llm, self._base_url, self.method = llm, base_url, method or Method()
        self.library = Library(library_path() if library else None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Give back the models' memory. If the session is used again, they are loaded again."""
        self._results.close()
        writers = [vars(self).pop(name) for name in ("asker", "llm") if name in vars(self)]
        if self.store.release() or writers:
            del writers
            # An adapter and its kernels refer to each other, and a few such objects never set off the collector.
            gc.collect()

    def run(
        self,
        program: Program,
        pictures: Pictures,
        params: Mapping[str, Any] | None = None,
        review: Review | None = None,
    ) -> Generator[Result, None, None]:
        """Results in input order: one for each picture, or one in all if the program uses `images`.

        Pictures are paths, folders, PIL images or uint8 arrays. They are read as the results are taken, so an endless
        iterable will do. A picture that cannot be read gives a result with the status `error`.
        """
        return self._run(program, expand(pictures), params, review)

    def _run(
        self,
        program: Program,
        pictures: Iterable[PictureSource],
        params: Mapping[str, Any] | None,
        review: Review | None,
    ) -> Generator[Result, None, None]:
        prepared = self.plan(program, params)
        for role in prepared.needed:
            getattr(self.models, PLAYERS[role])
        for node in prepared.own:
            own.implementation(node.operation)
        groups: Iterable[list[PictureSource]] = ([source] for source in pictures)
        if program.together and not (groups := [list(pictures)])[0]:
            raise SetupError("there are no pictures to run on")
        return Runner(self.models, self.device, self._results).run(prepared, groups, review)

    def run_one(self, program: Program, pictures: Pictures, params: Mapping[str, Any] | None = None) -> Result:
        """The result for one picture, or for the pictures of a program that uses `images`."""
        sources = list(expand(pictures))
        if len(sources) != 1 and not program.together:
            raise SetupError(f"this program runs on one picture at a time, but got {len(sources)}: use `run`")
        [result] = self._run(program, sources, params, None)
        return result

    def write(self, question: str, *, together: int = 0) -> Draft:
        """A checked program for the question, with no picture looked at.

        `together` is the number of pictures, for a question about all of them at once.
        """
        draft = self.asker.writer.prepare(Question.asked(question, together))
        self.asker.writer.write(draft)
        return draft

    def ask(
        self, question: str, pictures: Pictures, *, together: bool = False, feedback: str = ""
    ) -> tuple[Draft, Generator[Result, None, None]]:
        """Write a program, refine it on a few of the pictures, and give it with its results on all of them."""
        sources = list(expand(pictures))
        if not sources:
            raise SetupError("there are no pictures to ask about")
        draft = self.asker.draft(Question.asked(question, len(sources) * together), sources, feedback)
        return draft, self.asker.answers(draft, sources)

    def prompt(self, question: str, *, together: int = 0) -> str:
        """The text that is sent to have a program written."""
        return as_text(self.asker.writer.prepare(Question.asked(question, together)).prompt)

    def compress(self, *, use_llm: bool = True) -> Compressed:
        """AdaCoder's compression phase over the specs, with the LLM or from their short descriptions alone."""
        from vpl.generate.compress import compress

        return compress(self.settings.question_types(), self.llm if use_llm else None)

    @cached_property
    def asker(self) -> "Asker":
        # `vpl run` needs none of this, and starts sooner without it.
        from vpl.asking import Asker

        def embedder() -> Any:
            return getattr(self.models, "embedder", None) or self.store.embedder

        types = self.settings.question_types()
        return Asker.of(self.llm, self.method, types, self.library, embedder, self.models, self._run)

    def explain(self, program: Program, params: Mapping[str, Any] | None = None) -> Explanation:
        return explain(self.plan(program, params), self.models)

    def plan(self, program: Program, params: Mapping[str, Any] | None = None) -> Plan:
        """Raises `SetupError` if a param is wrong, or the models cannot serve the program."""
        if not isinstance(program, Program):
            raise TypeError("this needs a checked program, from vpl.compile(text) or vpl.load(path)")
        prepared = plan(program, bind_params(program, params or {}), self.models)
        if prepared.obstacles:
            raise SetupError(
                "the models cannot run this program\n\n" + "\n\n".join(map(program.source.render, prepared.obstacles))
            )
        return prepared

    @cached_property
    def llm(self) -> LLM:
        choice = self._llm or os.environ.get("VPL_LLM") or "local"
        if not isinstance(choice, str):
            return choice
        provider, _, model = choice.partition(":")
        if provider == "local":
            if self._base_url:
                raise SetupError("a base URL needs --llm openai:MODEL or --llm anthropic:MODEL")
            return LocalLLM(choose_model(self.store.lineup["write"], model), self.device, self._results)
        if provider not in PROVIDERS or not model:
            raise SetupError(
                f"unknown LLM {choice!r}: use local, local:HUB_NAME_OR_FOLDER, openai:MODEL or anthropic:MODEL"
            )
        return PROVIDERS[provider](model, self._base_url)


def expand(pictures: Pictures) -> Iterator[PictureSource]:
    """The pictures one by one, with each folder replaced by the picture files under it."""
    given = [pictures] if isinstance(pictures, str | os.PathLike | Image.Image | np.ndarray) else pictures
    return chain.from_iterable(map(_expand_one, given))


def _expand_one(source: PictureSource) -> Iterable[PictureSource]:
    if isinstance(source, str | os.PathLike):
        return find_files([source], SUFFIXES) if os.path.isdir(source) else [source]  # noqa: PTH112
    if isinstance(source, Image.Image | np.ndarray):
        return [snapshot(source)]
    raise TypeError(f"a picture is a path, a PIL image or an array, not {type(source).__name__}")
