"""Runs a plan over a stream of pictures, and turns each outcome into a result."""

from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from typing import Any, Literal, cast

from vpl.diagnostics import Span
from vpl.runtime.cache import ResultCache
from vpl.runtime.evaluator import Evaluation, Step, Watched
from vpl.runtime.models.device import Device
from vpl.runtime.names import BadName
from vpl.runtime.pictures import Album, PictureSource, name_of
from vpl.runtime.plan import Plan
from vpl.runtime.roles import PLAYERS, Models
from vpl.runtime.scheduler import Scheduler, gather
from vpl.runtime.values import Failure, NotFound, Picture, to_json
from vpl.specs import Role

# Many calls of these fit in memory at once.
_LIGHT_ROLES = frozenset(("detect", "locate", "match", "answer", "depth"))


@dataclass
class Result:
    images: list[str]
    status: Literal["ok", "not_found", "error"] = "ok"
    answer: Any = None
    """A bool, int, float, str, Region, Edited, list or dict. None unless the status is `ok`."""
    message: str | None = None
    span: dict[str, int] | None = None
    """Where in the program it failed: `line`, `column`, `end_line` and `end_column`."""
    models: dict[str, str] = field(default_factory=dict)
    """The model behind each role that was used."""
    trace: list[Step] = field(default_factory=list, repr=False)
    failed_at: Span | None = field(default=None, repr=False)
    is_direct: bool = False
    """Whether `ask` put the question to the answerer whole, since the program had no answer."""

    def to_json(self) -> dict[str, Any]:
        said = {"answer": to_json(self.answer), "message": self.message, "span": self.span, "models": self.models}
        return {"images": self.images, "status": self.status, **said}


Review = Callable[[Models, list[Picture], Result], None]
"""Looks at a result, or amends it, while its pictures and what the models have said of them are still at hand."""


@dataclass
class Runner:
    models: Models
    device: Device
    results: ResultCache

    def run(
        self, plan: Plan, groups: Iterable[Sequence[PictureSource]], review: Review | None = None
    ) -> Generator[Result, None, None]:
        """A result for each group of pictures, in order."""
        waiting, wide = iter(groups), self.device.spread()
        first = list(islice(waiting, wide.workers))
        is_light = not plan.own and _LIGHT_ROLES.issuperset(plan.needed)
        device = wide if is_light and sum(map(len, first)) >= wide.workers else self.device
        jobs = (partial(self._run_group, plan, group, review) for group in chain(first, waiting))
        yield from Scheduler(device.workers, device.enter).stream(jobs, device.window)

    def _run_group(self, plan: Plan, sources: Sequence[PictureSource], review: Review | None) -> Result:
        result = Result([name_of(source) for source in sources])
        pictures: list[Picture] = []
        watched, album = Watched(self.models), Album(self.results)
        try:
            pictures = gather(partial(_open, album, source, named=len(sources) > 1) for source in sources)
            watched.used |= self._evaluate(plan, pictures, result)
            if review:
                review(cast(Models, watched), pictures, result)
        except (Failure, MemoryError) as error:
            result.status, result.answer, result.message = "error", None, str(error) or "out of memory"
        finally:
            for picture in pictures:
                picture.release()
        result.models = {role: self.models.name(role) for role in PLAYERS if role in watched.used}
        return result

    def _evaluate(self, plan: Plan, pictures: list[Picture], result: Result) -> set[Role]:
        evaluation, source = Evaluation(plan, self.models, pictures, lookahead=self.device.batch), plan.program.source
        result.trace = evaluation.trace
        try:
            result.answer = evaluation.answer()
        except Failure as failure:
            result.status = "not_found" if isinstance(failure, NotFound) else "error"
            result.message = f"{failure}: {failure.hint}" if isinstance(failure, BadName) else str(failure)
            if failure.span:
                result.failed_at, result.span = failure.span, source.locate(failure.span)
                result.message += f" (line {result.span['line']}: {source.quote(failure.span)})"
        return evaluation.roles


def _open(album: Album, source: PictureSource, named: bool) -> Picture:
    try:
        return album.open(source)
    except Failure as failure:
        raise Failure(f"{name_of(source)}: {failure}" if named else str(failure)) from failure
