"""Runs users' own operations as models are run: on worker threads, in batches, and once for the same arguments."""

import runpy
import threading
from collections.abc import Callable, Hashable, Iterator
from functools import cache
from typing import Any

import msgspec

from vpl import specs, types
from vpl.compiler.signatures import signatures
from vpl.errors import SetupError
from vpl.runtime.scheduler import Kernel, call, once
from vpl.runtime.values import Failure, Picture, Region

_PYTHON: dict[types.Type, type] = {types.BOOL: bool, types.INT: int, types.FLOAT: float, types.STR: str}


@cache
def _module(path: str) -> dict[str, Any]:
    try:
        return runpy.run_path(path)
    except Exception as error:
        raise SetupError(f"cannot load {path}: {type(error).__name__}: {error}") from error


def implementation(name: str) -> "OwnOperation":
    spec = specs.operations()[name]
    return _implementation(name, spec.function, spec.batch)


@cache
def _implementation(name: str, place: str, batch: int) -> "OwnOperation":
    path, _, function = place.rpartition(":")
    if not callable(_module(path).get(function)):
        raise SetupError(f"{path} has no function `{function}`, which the operation `{name}` needs")
    return OwnOperation(name, _module(path)[function], batch)


class OwnOperation:
    def __init__(self, name: str, function: Callable[..., Any], batch: int) -> None:
        self._name, self._function, self._is_batched = name.removeprefix("Region."), function, bool(batch)
        self._signature = signatures(name)[0]
        self._kernel, self._lock = Kernel(self._run, batch or 1), threading.Lock()

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        given = (*arguments, *(keywords[name] for name in self._signature.keywords if name in keywords))
        picture = next(_pictures(list(given)), None)
        memo: dict[Hashable, Any] = picture.memo if picture else {}
        return once(memo, (self, _frozen(list(given))), lambda: call(self._kernel, given))

    def _run(self, calls: list[tuple[Any, ...]]) -> list[Any]:
        # The function gets its own lists, since values never change.
        calls = [tuple(map(_copied, given)) for given in calls]
        try:
            with self._lock:
                if self._is_batched:
                    values = list(self._function(*map(list, zip(*calls, strict=True))))
                else:
                    values = [self._function(*calls[0])]
        except (Failure, MemoryError):
            raise
        except Exception as error:
            raise Failure(f"`{self._name}` raised {type(error).__name__}: {error}") from error
        if len(values) != len(calls):
            raise Failure(f"`{self._name}` gave {len(values)} results for {len(calls)} calls")
        return [self._checked(value, self._signature.result) for value in values]

    def _checked(self, value: Any, kind: types.Type) -> Any:
        value = value.tolist() if hasattr(value, "tolist") else value
        if isinstance(kind, types.ListOf) and isinstance(value, list | tuple):
            return [self._checked(item, kind.item) for item in value]
        if kind == types.REGION and isinstance(value, Region):
            left, top, right, bottom = map(float, value.box)
            region = Region(
                value.picture, left, top, right, bottom, str(value.label), float(value.score), value.outline
            )
            if region.width > 0 and region.height > 0 and region.shared_area(value.picture.whole()) == region.area:
                return region
            raise Failure(f"`{self._name}` gave a box that is empty or not within its picture")
        if kind in _PYTHON:
            try:
                return msgspec.convert(value, _PYTHON[kind])
            except msgspec.ValidationError:
                pass
        raise Failure(f"`{self._name}` gave a {type(value).__name__} where its signature has {types.describe(kind)}")


def _pictures(value: Any) -> Iterator[Picture]:
    if isinstance(value, Region):
        yield value.picture
    elif isinstance(value, list):
        for item in value:
            yield from _pictures(item)


def _frozen(value: Any) -> tuple[Any, ...]:
    if isinstance(value, Region):
        return value, value.label, value.score, value.outline
    return tuple(map(_frozen, value)) if isinstance(value, list) else (type(value), value)


def _copied(value: Any) -> Any:
    return list(map(_copied, value)) if isinstance(value, list) else value
