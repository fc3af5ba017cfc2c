"""A session from a command's options."""

from argparse import Namespace
from dataclasses import fields

from vpl.generate.method import Method
from vpl.session import Session


def open_session(options: Namespace, library: bool = True) -> Session:
    given = vars(options)
    method = Method(**{field.name: given[field.name] for field in fields(Method) if given.get(field.name) is not None})
    return Session(
        # With --ray, the device is the workers' to find.
        device="auto" if given.get("ray") else given.get("device", "auto"),
        cache=not given.get("no_cache"),
        llm=given.get("llm"),
        base_url=given.get("base_url"),
        settings=options.settings,
        method=method,
        library=library and not given.get("no_library"),
    )
