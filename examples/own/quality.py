"""The function behind the operation in quality.yaml."""

import numpy as np

import vpl


def sharpness(regions: list[vpl.Region]) -> list[float]:
    greys = np.stack([np.asarray(region.pixels().convert("L").resize((256, 256)), float) for region in regions])
    return list(np.abs(np.diff(greys, 2)).mean((1, 2)))
