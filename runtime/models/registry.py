"""The real models behind the roles. Each is fetched, and its adapter imported, when first asked for."""

import json
import logging
from collections.abc import Callable, Mapping
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

from vpl.chat import LLM
from vpl.errors import SetupError
from vpl.runtime.cache import ResultCache
from vpl.runtime.models import hub, store
from vpl.runtime.models.blip import Blip
from vpl.runtime.models.depth import DepthAnything
from vpl.runtime.models.detr import Detr, labels_of
from vpl.runtime.models.device import Device
from vpl.runtime.models.diffusion import Diffusion
from vpl.runtime.models.knowledge import Knowledge
from vpl.runtime.models.ocr import Ocr
from vpl.runtime.models.owl import Owl
from vpl.runtime.models.sam import Sam
from vpl.runtime.models.sentences import Sentences
from vpl.runtime.models.siglip import Siglip
from vpl.runtime.roles import PLAYERS
from vpl.specs import Model, Role

log = logging.getLogger("vpl")


def _refusal(needs: str, model: Model, role: Role) -> SetupError:
    remedy = f"Give a copy with --model {role}=FOLDER, or ask again with `vpl models pull {role}`"
    return SetupError(f"{needs} {model.name}, which the hub refuses. {remedy}")


class OnnxModels:
    def __init__(
        self, lineup: Mapping[Role, Model], device: Device, results: ResultCache, llm: Callable[[], LLM]
    ) -> None:
        self.lineup, self._device, self._results, self._llm = lineup, device, results, llm
        self._offered: dict[Role, bool] = {}

    def record(self, role: Role) -> Model:
        """The model in the role, as far as is known without asking the hub."""
        model = self.lineup[role]
        return model.fallback if model.fallback and hub.was_refused(model) else model

    def name(self, role: Role) -> str:
        return self._llm().name if role == "write" else self.record(role).name

    def export_folder(self, role: Role) -> Path | None:
        """None for the roles whose models vpl does not export."""
        precision = store.precision_of(self.record(role), self._device)
        return None if precision is None else store.export_folder(self.record(role), precision)

    def offers(self, role: Role) -> bool:
        """A hub that gives no verdict may take seconds not to, so it is asked once in a session."""
        if role not in self._offered:
            self._offered[role] = self._is_offered(role)
        return self._offered[role]

    def _is_offered(self, role: Role) -> bool:
        if role == "inpaint":
            return bool(find_spec("diffusers")) and hub.is_offered(self.lineup[role], "model_index.json")
        return role != "depth" or self._is_at_hand(role)

    def _is_at_hand(self, role: Role) -> bool:
        folder = self.export_folder(role)
        return folder is None or store.is_whole(folder) or hub.is_offered(self.record(role))

    def settle(self, role: Role) -> Model:
        """The model in the role, once it is known whether the hub refuses the first choice."""
        model = self.record(role)
        if model.fallback and not self._is_at_hand(role) and hub.was_refused(model):
            message = "the hub refuses %s, so %s takes the role `%s` from now on. `vpl models pull %s` asks again"
            log.warning(message, model.name, model.fallback.name, role, role)
        return self.record(role)

    def pull(self, role: Role) -> None:
        """Fetch the role's model, asking the hub again about one that it has refused."""
        hub.forget(self.lineup[role])
        self._offered.pop(role, None)
        model = self.settle(role)
        if precision := store.precision_of(model, self._device):
            self._is_at_hand(role)
            store.fetch(model, precision)
        else:
            getattr(self, PLAYERS[role])

    def release(self) -> bool:
        """Whether any model was loaded."""
        return bool([vars(self).pop(player) for player in (*PLAYERS.values(), "embedder") if player in vars(self)])

    @cached_property
    def labels(self) -> frozenset[str]:
        model, folder = self.lineup["detect"], self.export_folder("detect")
        if model.labels:
            return frozenset(model.labels)
        home = folder if folder and store.is_whole(folder) else hub.download(model, only="config.json")
        try:
            return frozenset(labels_of(model, json.loads((home / "config.json").read_bytes())).values())
        except (OSError, ValueError, KeyError) as error:
            raise SetupError(f"{model.name} has no config.json with `id2label`, so it is not a detector") from error

    @cached_property
    def detector(self) -> Detr:
        return Detr(self.settle("detect"), self._device, self._results)

    @cached_property
    def locator(self) -> Owl:
        return Owl(self.settle("locate"), self._device, self._results)

    @cached_property
    def matcher(self) -> Siglip:
        return Siglip(self.settle("match"), self._device, self._results)

    @cached_property
    def answerer(self) -> Blip:
        return Blip(self.settle("answer"), self._device, self._results)

    @cached_property
    def ranger(self) -> DepthAnything:
        model = self.settle("depth")
        if not self._is_at_hand("depth") and hub.was_refused(model):
            raise _refusal("`depth`, `behind` and `in_front_of` need", model, "depth")
        return DepthAnything(model, self._device, self._results)

    @cached_property
    def reader(self) -> Ocr:
        return Ocr(self.settle("read"), self._device, self._results)

    @cached_property
    def segmenter(self) -> Sam:
        return Sam(self.settle("segment"), self._device, self._results)

    @cached_property
    def inpainter(self) -> Diffusion:
        model = self.settle("inpaint")
        if find_spec("diffusers") and not self.offers("inpaint") and hub.was_refused(model):
            raise _refusal("`replace` needs", model, "inpaint")
        return Diffusion(model, self._device)

    @cached_property
    def knower(self) -> Knowledge:
        return Knowledge(self._llm(), self._results)

    @cached_property
    def embedder(self) -> Sentences:
        return Sentences(self.settle("embed"), self._results)
