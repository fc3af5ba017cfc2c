"""The settings file: which models fill the roles, which further specs there are, and the limits."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import structs

from vpl import limits, specs
from vpl.compiler.extension import add_operations
from vpl.diagnostics import did_you_mean
from vpl.errors import SetupError
from vpl.folders import config_folder
from vpl.specs import Model, Role

Choice = str | dict[str, object]
"""A hub name or a folder, or the fields of a model's record that are to differ."""


class Settings(specs.Spec, frozen=True, kw_only=True):
    format: Literal[1] = 1
    preset: str = ""
    models: dict[str, Choice] = {}
    operations: list[str] = []
    types: list[str] = []
    limits: dict[str, int] = {}

    @classmethod
    def load(cls, path: str | os.PathLike[str] | None = None) -> "Settings":
        """The named file, or else `VPL_SETTINGS`, or else the user's own if there is one."""
        named = path or os.environ.get("VPL_SETTINGS")
        file = _expanded(named) if named else config_folder() / "settings.yaml"
        if not named and not file.exists():
            return cls()
        return specs.load(file, cls).seen_from(file.parent)

    def seen_from(self, folder: Path) -> "Settings":
        """With its relative paths starting in that folder."""

        def place(path: str) -> str:
            if "\0" in path:
                raise SetupError(f"{path!r} is not a path")
            return str((folder / _expanded(path)).resolve())

        def anchor(choice: Choice) -> Choice:
            name = choice if isinstance(choice, str) else choice.get("name")
            if not isinstance(name, str) or not (name.startswith((".", "~")) or Path(place(name)).is_dir()):
                return choice
            return place(name) if isinstance(choice, str) else choice | {"name": place(name)}

        models = {role: anchor(choice) for role, choice in self.models.items()}
        return structs.replace(
            self, models=models, operations=list(map(place, self.operations)), types=list(map(place, self.types))
        )

    def overlaid(self, other: "Settings") -> "Settings":
        """With the other's choices added, and winning where both have one."""
        models, operations = self.models | other.models, self.operations + other.operations
        return structs.replace(
            self,
            preset=other.preset or self.preset,
            models=models,
            operations=operations,
            types=self.types + other.types,
            limits=self.limits | other.limits,
        )

    def apply(self) -> None:
        """Put into force the settings that hold for the whole process."""
        limits.change(self.limits)
        for path in self.operations:
            add_operations(path)

    def question_types(self) -> dict[str, specs.QuestionType]:
        """The bundled types and the user's. A user's type of a known name adds its examples ahead of that type's."""
        types = dict(specs.question_types())
        for path in self.types:
            for name, own in specs.load(Path(path), specs.QuestionTypes).types.items():
                if not own.examples or not re.fullmatch(r"[a-z][a-z0-9_-]*", name):
                    raise SetupError(f"{path}: the type {name!r} needs a lower-case name and at least one example")
                if known := types.get(name):
                    examples = own.examples | {
                        text: code for text, code in known.examples.items() if text not in own.examples
                    }
                    own = structs.replace(known, examples=examples, questions=own.questions + known.questions)
                types[name] = own
        return types

    def lineup(self) -> dict[Role, Model]:
        lineups = specs.lineups()
        if self.preset and self.preset not in lineups.presets:
            raise SetupError(f"there is no preset {self.preset!r}: use {', '.join(lineups.presets)}")
        for name in self.models.keys() - lineups.default.keys():
            hint = did_you_mean(name, lineups.default) or f"use one of {', '.join(lineups.default)}"
            raise SetupError(f"there is no role {name!r}: {hint}")
        preset = lineups.presets.get(self.preset, {})
        return {
            role: choose_model(choose_model(model, preset.get(role, {})), self.models.get(role, {}))
            for role, model in lineups.default.items()
        }


def choose_model(usual: Model, choice: Choice) -> Model:
    changes: Mapping[str, object] = {"name": choice} if isinstance(choice, str) else choice
    name = str(changes.get("name") or usual.name)
    if usual.fallback and name == usual.fallback.name:
        usual = usual.fallback
    fields = structs.asdict(usual)
    if name != usual.name:
        fields |= {"revision": "main", "licence": "", "megabytes": 0, "labels": [], "fallback": None}
        if (folder := _expanded(name)).is_dir():
            # Its files stand in for a revision, so that retrained weights are exported anew.
            files = [(file.name, file.stat().st_mtime_ns) for file in sorted(folder.iterdir()) if file.is_file()]
            name, fields["revision"] = str(folder.resolve()), repr(files)
        elif folder.is_absolute() or name.startswith("."):
            raise SetupError(f"{name}: no such folder")
    try:
        return msgspec.convert(msgspec.to_builtins(fields | dict(changes) | {"name": name}), Model)
    except msgspec.ValidationError as error:
        raise SetupError(f"the settings of the model {name} are not valid: {error}") from error


def _expanded(path: str | os.PathLike[str]) -> Path:
    """Unlike `Path.expanduser`, this leaves an unknown user's `~name` as it is."""
    return Path(os.path.expanduser(path))  # noqa: PTH111
