"""Runs many evaluations at once, and gathers their model calls into batches.

Each evaluation is a fiber (a greenlet) written as plain, blocking code. `call` puts an item in a kernel's queue and
parks the fiber. Only when no fiber can go on does the scheduler hand queued items to free worker threads, oldest
picture first, so a batch holds all that can be known by then and no timer is needed. Fibers all run on one thread, so
they share state without locks; only kernels run on others.
"""

import os
from collections import deque
from collections.abc import Callable, Generator, Hashable, Iterable, MutableMapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from queue import SimpleQueue
from typing import Any, Generic, TypeVar, cast

from greenlet import getcurrent, greenlet

T = TypeVar("T")
Item = TypeVar("Item")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(eq=False)
class Kernel(Generic[Item, T]):
    """Work for a worker thread: a function from a batch of items to their results."""

    run: Callable[[list[Item]], Sequence[T]]
    batch: int = 1
    on_host: bool = False
    """Decoding and resizing have threads of their own, so that they go on while models run."""


class Task(Generic[T]):
    """A result that fibers can wait for."""

    def __init__(self) -> None:
        self.done = False
        self.error: Exception | None = None
        self.value: T
        self.waiters: list[_Fiber] = []

    def wait(self) -> None:
        if not self.done:
            fiber = _current()
            self.waiters.append(fiber)
            fiber.scheduler.loop.switch()

    def result(self) -> T:
        self.wait()
        if self.error:
            raise self.error
        return self.value


class _Fiber(greenlet):
    scheduler: "Scheduler"
    rank: int


def _current() -> _Fiber:
    return cast(_Fiber, getcurrent())


def spawn(work: Callable[[], T]) -> Task[T]:
    """Start `work` in a fiber of its own, on a fresh stack."""
    return _current().scheduler.spawn(work, _current().rank)


def settle(works: Iterable[Callable[[], T]]) -> list[Task[T]]:
    """Do the works side by side, until each has a value or an error."""
    tasks = [spawn(work) for work in works]
    for task in tasks:
        task.wait()
    return tasks


def gather(works: Iterable[Callable[[], T]]) -> list[T]:
    """Do the works side by side. If some fail, raise the first one's error, as doing them in order would."""
    return [task.result() for task in settle(works)]


def call(kernel: Kernel[Item, T], item: Item, group: Hashable = None) -> T:
    """The kernel's result for the item. Only items of one group share a batch, so nothing is ever padded."""
    task: Task[T] = Task()
    fiber = _current()
    fiber.scheduler.queues.setdefault((kernel, group), []).append(_Request(fiber.rank, item, task))
    return task.result()


_HOST: Kernel[Callable[[], Any], Any] = Kernel(lambda works: [work() for work in works], on_host=True)


def on_host(work: Callable[[], T]) -> T:
    return cast(T, call(_HOST, work))


def once(memo: MutableMapping[Hashable, Any], key: Hashable, work: Callable[[], T]) -> T:
    """Do `work` only if its result is neither in `memo` nor being worked out by another fiber."""
    if key in memo:
        return cast(T, memo[key])
    underway, slot = _current().scheduler.underway, (id(memo), key)

    def remember() -> T:
        try:
            memo[key] = value = work()
            return value
        finally:
            del underway[slot]

    if slot not in underway:
        underway[slot] = spawn(remember)
    return cast(T, underway[slot].result())


@dataclass
class _Request:
    rank: int
    item: Any
    task: Task[Any]


@dataclass
class _Lane:
    size: int
    begin: Callable[[], None] | None = None
    busy: int = 0
    pool: ThreadPoolExecutor = field(init=False)

    def __post_init__(self) -> None:
        self.pool = ThreadPoolExecutor(self.size, thread_name_prefix="vpl", initializer=self.begin)


class Scheduler:
    """Drives one stream of jobs. `workers` kernels may run on the device at once, on threads that first `begin`."""

    def __init__(self, workers: int = 1, begin: Callable[[], None] | None = None) -> None:
        self.loop = getcurrent()
        self.queues: dict[tuple[Kernel[Any, Any], Hashable], list[_Request]] = {}
        self.underway: dict[Hashable, Task[Any]] = {}
        self._lanes = {False: _Lane(workers, begin), True: _Lane(min(CORES, 8))}
        self._ready: deque[_Fiber] = deque()
        self._alive: set[_Fiber] = set()
        self._finished: SimpleQueue[Callable[[], None]] = SimpleQueue()

    def stream(self, jobs: Iterable[Callable[[], T]], window: int) -> Generator[T, None, None]:
        """The jobs' results in order, with at most `window` jobs begun and not yet given out."""
        waiting = enumerate(jobs)
        begun: deque[Task[T]] = deque()
        try:
            while True:
                self.loop = getcurrent()
                begun += (self.spawn(job, rank) for rank, job in islice(waiting, window - len(begun)))
                if not begun:
                    return
                self._drive(begun[0])
                yield begun.popleft().result()
        finally:
            self._close()

    def spawn(self, work: Callable[[], T], rank: int) -> Task[T]:
        task: Task[T] = Task()

        def run() -> None:
            try:
                task.value = work()
            except Exception as error:
                task.error = error
            self._alive.discard(_current())
            self._finish(task)

        fiber = _Fiber(run, self.loop)
        fiber.scheduler, fiber.rank = self, rank
        self._alive.add(fiber)
        self._ready.append(fiber)
        return task

    def _finish(self, task: Task[Any]) -> None:
        task.done = True
        self._ready += task.waiters
        task.waiters.clear()

    def _drive(self, task: Task[Any]) -> None:
        while True:
            while not self._finished.empty():
                self._finished.get()()
            while self._ready:
                self._ready.popleft().switch()
            self._dispatch()
            if task.done:
                return
            self._finished.get()()

    def _dispatch(self) -> None:
        for on_host, lane in self._lanes.items():
            while lane.busy < lane.size and (keys := [key for key in self.queues if key[0].on_host == on_host]):
                for key in keys:
                    self.queues[key].sort(key=lambda request: request.rank)
                key = min(keys, key=lambda key: self.queues[key][0].rank)
                kernel, queue = key[0], self.queues.pop(key)
                size = kernel.batch
                if queue[size:]:
                    self.queues[key] = queue[size:]
                lane.busy += 1
                lane.pool.submit(self._work, kernel, queue[:size], lane)

    def _work(self, kernel: Kernel[Any, Any], requests: list[_Request], lane: _Lane) -> None:
        try:
            _run_batch(kernel, requests)
        finally:
            self._finished.put(partial(self._deliver, requests, lane))

    def _deliver(self, requests: list[_Request], lane: _Lane) -> None:
        lane.busy -= 1
        for request in requests:
            self._finish(request.task)

    def _close(self) -> None:
        for lane in self._lanes.values():
            lane.pool.shutdown(cancel_futures=True)
        # The garbage collector cannot see into a parked fiber, so those of an abandoned stream are ended here.
        while self._alive:
            self._alive.pop().throw()


def _run_batch(kernel: Kernel[Any, Any], requests: list[_Request]) -> None:
    """Halve a failed batch until the failure is one item's own. After running out of memory, batches stay smaller."""
    try:
        for request, value in zip(requests, kernel.run([request.item for request in requests]), strict=True):
            request.task.value = value
    except Exception as error:
        if len(requests) == 1:
            requests[0].task.error = error
            return
        half = len(requests) // 2
        if isinstance(error, MemoryError):
            kernel.batch = min(kernel.batch, half)
        _run_batch(kernel, requests[:half])
        _run_batch(kernel, requests[half:])
