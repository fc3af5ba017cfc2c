"""`vpl library`"""

import json
from argparse import Namespace
from pathlib import Path

import msgspec

from vpl.cli import console
from vpl.diagnostics import Source, printable, printable_lines
from vpl.errors import SetupError
from vpl.folders import write_text
from vpl.generate.library import Entry, Library, library_path, read_entries
from vpl.generate.seeds import seeded
from vpl.linting import Linter
from vpl.output import require_writable


def library(options: Namespace) -> int:
    store, action, items = (
        seeded(Library(library_path()), options.settings.question_types()),
        options.action,
        options.items,
    )
    if action in ("show", "remove") and not (items and all(item.isdecimal() for item in items)):
        raise SetupError(f"`vpl library {action}` needs the ids that `vpl library` lists")
    if (action == "import" and len(items) != 1) or len(items) > {"list": 0, "export": 1}.get(action, len(items)):
        raise SetupError("`import` takes one file, `export` at most one, and `list` none")
    if action == "remove":
        store.remove(list(map(int, items)))
    elif action == "export" and items:
        require_writable(Path(items[0]), options.overwrite)
        write_text(Path(items[0]), store.exported())
    elif action == "export":
        console.put(store.exported())
    elif action == "import":
        return _import(store, Path(items[0]))
    else:
        _print(store, list(map(int, items)), options)
    return 0


def _import(store: Library, path: Path) -> int:
    if not (entries := read_entries(path)):
        raise SetupError(f"{path} has no entries")
    faulty = [
        entry
        for entry in entries
        if not entry.llm
        or entry.origin == "seed"
        or any(found.severity == "error" for found in Linter().lint(Source(entry.program), is_vpl=True))
    ]
    for entry in faulty:
        console.say(f"error: the entry for {entry.question!r} names no LLM, or its program does not check")
    kept = store.offer(entry for entry in entries if entry not in faulty)
    others = "; the others are faulty, or no better than yours" if kept < len(entries) else ""
    console.say(f"{kept} of {len(entries)} entries added{others}")
    return 1 if faulty else 0


def _print(store: Library, ids: list[int], options: Namespace) -> None:
    entries = {entry.id: entry for entry in store.entries()}
    if missing := [one for one in ids if one not in entries]:
        raise SetupError(f"the library has no entry {missing[0]}")
    shown = [entries[one] for one in ids] or [one for one in entries.values() if options.seeds or one.origin != "seed"]
    for entry in shown:
        print(json.dumps(msgspec.to_builtins(entry)) if options.json else _words(entry, whole=bool(ids)))
    if not ids:
        seeds = sum(entry.origin == "seed" for entry in entries.values())
        console.say(f"{len(entries) - seeds} of your own and {seeds} bundled, in {store.path}")


def _words(entry: Entry, whole: bool) -> str:
    line = printable(f"{entry.id:5} {entry.origin:9} {entry.type:9} {entry.llm or '-'}  {entry.question}")
    return f"{line}\n{printable_lines(entry.program)}" if whole else line
