"""An inpainting pipeline of diffusers. It is the one model that runs on torch."""

import logging
import threading
from pathlib import Path
from typing import Any

from PIL import Image

from vpl.errors import SetupError
from vpl.runtime.models import hub
from vpl.runtime.models.device import Device
from vpl.runtime.scheduler import Kernel, call
from vpl.runtime.values import Failure
from vpl.specs import Model

_STEPS = 25

log = logging.getLogger("vpl")


class Diffusion:
    def __init__(self, model: Model, device: Device) -> None:
        try:
            import diffusers
            import torch
        except ImportError:
            raise SetupError(
                "`replace` needs vpl's `inpaint` extra: pip install '.[inpaint]' in vpl's folder"
            ) from None
        place = "cuda" if device.name == "cuda" and torch.cuda.is_available() else "cpu"
        if place != device.name:
            log.warning("inpainting on the CPU, because this build of torch cannot use CUDA")
        local = hub.is_local(model)
        is_halved = any(Path(model.name).glob("unet/*.fp16.safetensors")) if local else bool(model.megabytes)
        log.info("loading %s", model.name)
        try:
            self._pipeline: Any = diffusers.AutoPipelineForInpainting.from_pretrained(
                model.name,
                revision=None if local else model.revision,
                variant="fp16" if is_halved else None,
                use_safetensors=True,
                dtype=torch.float16 if place == "cuda" else torch.float32,
            ).to(place)
        except Exception as error:  # The hub client's errors, and those of each part of the pipeline.
            raise SetupError(f"`replace` cannot load {model.name}: {hub.explain(error)}") from error
        self._pipeline.set_progress_bar_config(disable=True)
        self._generator, self._kernel, self._lock = torch.Generator(), Kernel(self._run), threading.Lock()

    def inpaint(self, pixels: Image.Image, mask: Image.Image, description: str) -> Image.Image:
        return call(self._kernel, (pixels, mask, description))

    def _run(self, jobs: list[tuple[Image.Image, Image.Image, str]]) -> list[Image.Image]:
        [(pixels, mask, description)], pipeline = jobs, self._pipeline
        side = pipeline.unet.config.sample_size * pipeline.vae_scale_factor
        width, height = (max(8, round(edge * side / max(pixels.size) / 8) * 8) for edge in pixels.size)
        with self._lock:
            made = pipeline(
                prompt=description,
                image=pixels.resize((width, height), Image.Resampling.LANCZOS),
                mask_image=mask.resize((width, height)),
                width=width,
                height=height,
                num_inference_steps=_STEPS,
                generator=self._generator.manual_seed(0),
            )
        if any(getattr(made, "nsfw_content_detected", None) or ()):
            raise Failure("the inpainting model's safety checker withheld the result")
        return list(made.images)
