"""Model results on disk, bounded in size. A cache that cannot be used costs time, never a result."""

import hashlib
import io
import logging
import shutil
import sqlite3
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, TypeVar

import diskcache
import msgspec
import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")

# Raise this with any change to how pictures are read or model outputs are decoded.
FORMAT = 1
# Encodings are a thousand times the size of other results, so they have their own shelf and cannot crowd those out.
SHELF_BYTES = {"values": 1 << 30, "encodings": 2 << 30, "prefixes": 3 << 30}

log = logging.getLogger("vpl")


class ResultCache:
    """With no folder, it keeps nothing."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._shelves: dict[str, Any] = {}

    def value(self, key: Hashable, kind: type[T], work: Callable[[], T]) -> T:
        result: T = self._through("values", key, work, msgspec.msgpack.encode, msgspec.msgpack.Decoder(kind).decode)
        return result

    def encoding(self, key: Hashable, work: Callable[[], NDArray[Any]]) -> NDArray[Any]:
        return self._through("encodings", key, work, _array_bytes, _array)

    def prefix(self, key: Hashable, work: Callable[[], NDArray[Any]]) -> NDArray[Any]:
        """The state of an LLM that has read the fixed start of a prompt."""
        return self._through("prefixes", key, work, _array_bytes, _array)

    def _through(
        self, shelf: str, key: Hashable, work: Callable[[], T], write: Callable[[T], bytes], read: Callable[[bytes], T]
    ) -> T:
        # Keys are hashed so that no question stands in the cache as text.
        name = hashlib.sha256(repr((FORMAT, key)).encode()).hexdigest()
        if stored := self._use(shelf, lambda store: store.get(name)):
            try:
                return read(stored)
            except (ValueError, EOFError, msgspec.MsgspecError):
                log.debug("a damaged cache entry is being replaced")
        result = work()
        self._use(shelf, lambda store: store.set(name, write(result)))
        return result

    def _use(self, shelf: str, action: Callable[[Any], Any]) -> Any:
        if (folder := self._folder) is None:
            return None
        try:
            if shelf not in self._shelves:
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._shelves[shelf] = diskcache.Cache(folder / shelf, size_limit=SHELF_BYTES[shelf])
            return action(self._shelves[shelf])
        except (OSError, sqlite3.Error, diskcache.Timeout) as error:
            # SQLite has subclasses for every fault but a spoilt file.
            if type(error) is sqlite3.DatabaseError:
                shutil.rmtree(folder / shelf, ignore_errors=True)
                log.warning("the result cache in %s was damaged, and the next run starts it anew", folder)
            else:
                log.warning("going on without the result cache in %s, which is safe to delete: %s", folder, error)
            self._folder = None
            return None

    def close(self) -> None:
        while self._shelves:
            self._shelves.popitem()[1].close()


def _array_bytes(array: NDArray[Any]) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()


def _array(stored: bytes) -> NDArray[Any]:
    return np.asarray(np.load(io.BytesIO(stored)))
