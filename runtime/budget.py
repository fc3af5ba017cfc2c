"""Holds one evaluation to the limits on time and memory."""

from collections.abc import Hashable
from typing import Any

from vpl import limits
from vpl.runtime.values import Failure

# Python's own loops get through about this many items in the time of one evaluation step.
_ITEMS_A_STEP = 20


def require_size(size: int) -> None:
    if size > limits.VALUE_SIZE:
        raise Failure(f"a value is {limits.past('value_size', 'items and characters')}")


def require_integer_bits(bits: int) -> None:
    if bits > limits.INTEGER_BITS:
        raise Failure(f"an integer is {limits.past('integer_bits', 'bits')}")


class Budget:
    def __init__(self) -> None:
        self._steps = self._model_calls = 0
        self._requests: set[Hashable] = set()

    def step(self, count: int = 1) -> None:
        self._steps += count
        if self._steps > limits.STEPS:
            raise Failure(f"the run is {limits.past('steps', 'steps')}")

    def model_call(self) -> None:
        self._model_calls += 1
        if self._model_calls > limits.MODEL_CALLS:
            raise Failure(f"the run is {limits.past('model_calls', 'model operations')}")

    def llm_call(self, request: Hashable) -> None:
        """The same request twice is one call."""
        self._requests.add(request)
        if len(self._requests) > limits.LLM_CALLS:
            raise Failure(f"the run is {limits.past('llm_calls', 'LLM calls')}")

    def handle(self, value: Any) -> int:
        """Pay for going through a value, and give its size: its items and characters, at every depth."""
        if isinstance(value, int):
            require_integer_bits(value.bit_length())
        if not isinstance(value, str | list | dict):
            return 0
        size = len(value)
        items = list(value.values()) if isinstance(value, dict) else value
        self.step(size // _ITEMS_A_STEP)
        if isinstance(value, dict) or (isinstance(items, list) and items and isinstance(items[0], str | list | dict)):
            self.step(size // 2)
            for item in items:
                size += self.handle(item)
                require_size(size)
        require_size(size)
        return size
