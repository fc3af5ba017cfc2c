"""How alike questions are in form, by their word sequences and by a sentence encoder."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from itertools import pairwise
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from vpl.generate.question import Question


class Embedder(Protocol):
    name: str

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A unit vector for each text."""


def features(question: Question) -> set[str]:
    form = ["<start>", *question.form, "<end>"]
    triples = zip(form, form[1:], form[2:], strict=False)
    marks = {f"<{question.expected.kind}>", f"<together {bool(question.together)}>"}
    return {*form, *map(" ".join, pairwise(form)), *map(" ".join, triples), *marks}


class WordSpace:
    """Questions as unit vectors over the word sequences of those given, in which a rare sequence weighs more."""

    def __init__(self, known: Iterable[Set[str]]) -> None:
        listed = list(known)
        counts = Counter(feature for own in listed for feature in own)
        self._columns = {feature: column for column, feature in enumerate(sorted(counts))}
        self._weights = {feature: math.log(1 + len(listed) / count) for feature, count in counts.items()}
        self.vectors = np.array([self.vector(own) for own in listed], np.float32).reshape(len(listed), len(counts))

    def vector(self, own: Set[str]) -> NDArray[np.float32]:
        vector = np.zeros(len(self._columns), np.float32)
        for feature in own & self._columns.keys():
            vector[self._columns[feature]] = self._weights[feature]
        return vector / max(float(np.linalg.norm(vector)), 1e-9)
