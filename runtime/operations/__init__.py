"""The implementation of each operation of the specs, and of each operator, under the name that `core.Apply` has.

An operation that has a role in its spec is given the models as its first argument.
"""

from collections.abc import Callable
from typing import Any

from vpl.runtime.operations import depth, edit, find, geometry, helpers, knowledge, look, referring, relations

IMPLEMENTATIONS: dict[str, Callable[..., Any]] = {
    **find.OPERATIONS,
    **look.OPERATIONS,
    **referring.OPERATIONS,
    **relations.OPERATIONS,
    **geometry.OPERATIONS,
    **depth.OPERATIONS,
    **knowledge.OPERATIONS,
    **edit.OPERATIONS,
    **helpers.OPERATIONS,
    **helpers.OPERATORS,
}
