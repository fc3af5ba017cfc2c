"""Writes coco/compose.jsonl again with each question in other words, to show that nothing rests on its templates.

    python benchmarks/reword.py COMPOSE.jsonl OUTPUT.jsonl

The wordings are model-written. They were fixed before they were first scored, and no prompt was changed for them.
"""

import json
import re
import sys
from pathlib import Path

WORDINGS = {
    r"How many (.+) are to the (left|right) of the (.+)\?": [
        "Looking {1} of the {2}, how many {0} do you see?",
        "Tell me how many {0} are on the {1} side of the {2}.",
    ],
    r"How many (.+) are (?:in the image|there)\?": [
        "How many {0} appear in this photo?",
        "I'd like a count of the {0}.",
    ],
    r"Count the (.+)\.": ["What's the total number of {0} here?", "Please tell me how many {0} you can find."],
    r"The first image has more (.+) than the second image\.": [
        "Are there more {0} in the first photo than in the second photo?",
        "Compared with the second picture, the first one contains more {0}.",
    ],
    r"Is there (.+) but no (.+)\?": [
        "Does the scene include {0} and not a single {1}?",
        "Do you see {0} without any {1}?",
    ],
    r"Are there more (.+) than (.+)\?": [
        "Does this picture have more {0} than {1}?",
        "Are {0} more numerous than {1} here?",
    ],
    r"Is the (.+) to the left or to the right of the (.+)\?": [
        "Relative to the {1}, is the {0} on the left or the right?",
        "Does the {0} appear left or right of the {1}?",
    ],
    r"Are there at least (\d+) (.+)\?": [
        "Does the photo show {0} or more {1}?",
        "Can I find at least {0} {1} in this picture?",
    ],
    r"Is the (.+) higher in the image than the (.+)\?": [
        "Does the {0} appear above the {1} in the photo?",
        "Is the {0} positioned higher up than the {1}?",
    ],
    r"Find the (left|right)most (.+)\.": ["Show me the {1} that is furthest to the {0}.", "Where's the {0}most {1}?"],
}


def main(source, target):
    with target.open("x") as output:
        for number, line in enumerate(source.read_text().splitlines()):
            row = json.loads(line)
            found, wordings = next(
                (found, own) for form, own in WORDINGS.items() if (found := re.fullmatch(form, row["question"]))
            )
            images = [str((source.parent / image).absolute()) for image in row["images"]]
            question = wordings[number % len(wordings)].format(*found.groups())
            print(json.dumps(row | {"question": question, "images": images}), file=output)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
