"""ViperGPT's API, written from its documented behaviour, over a scripted scene. Its y axis points up."""

import math

WIDTH, HEIGHT = 200, 100


def api(objects, says):
    """`says(box, question)` answers for a box in vpl's coordinates."""

    class ImagePatch:
        def __init__(self, image, left=0, lower=0, right=WIDTH, upper=HEIGHT):
            self.left, self.lower, self.right, self.upper = left, lower, right, upper
            self.width, self.height = right - left, upper - lower
            self.horizontal_center, self.vertical_center = (left + right) / 2, (lower + upper) / 2
            self.box = (left, HEIGHT - upper, right, HEIGHT - lower)

        def __eq__(self, other):
            return self.box == getattr(other, "box", None)

        def _shared(self, other):
            across = min(self.right, other.right) - max(self.left, other.left)
            return across, min(self.upper, other.upper) - max(self.lower, other.lower)

        def find(self, object_name):
            found = [
                ImagePatch(None, a, HEIGHT - d, c, HEIGHT - b)
                for label, (a, b, c, d) in objects
                if label == object_name
            ]
            return [
                one
                for one in found
                if math.prod(max(side, 0) for side in self._shared(one)) >= one.width * one.height / 2
            ]

        def exists(self, object_name):
            return bool(self.find(object_name))

        def simple_query(self, question="What is this?"):
            return says(self.box, question)

        def verify_property(self, object_name, property):
            return says(self.box, f"Is the {object_name} {property}?") == "yes"

        def crop(self, left, lower, right, upper):
            return ImagePatch(None, self.left + left, self.lower + lower, self.left + right, self.lower + upper)

        def overlaps_with(self, left, lower, right, upper):
            return self.left <= right and self.right >= left and self.lower <= upper and self.upper >= lower

    def distance(a, b):
        across, down = a._shared(b)
        if across >= 0 and down >= 0:
            return -across * down / (a.width * a.height + b.width * b.height - across * down)
        return math.hypot(min(across, 0), min(down, 0))

    return {
        "ImagePatch": ImagePatch,
        "distance": distance,
        "bool_to_yesno": lambda test: "yes" if test else "no",
        "math": math,
    }
