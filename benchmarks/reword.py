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
        "Looking {1} of the {2}, how many {0} can you count?",
        "Tell me how many {0} appear on the {1} of the {2}.",
    ],
    r"How many (.+) are (?:in the image|there)\?": [
        "What's the total number of {0}?",
        "How many {0} did the camera catch?",
    ],
    r"Count the (.+)\.": ["Please tally the {0}.", "I need a count of {0}."],
    r"The first image has more (.+) than the second image\.": [
        "Does image one show a larger number of {0} than image two?",
        "The second picture has fewer {0} in it than the first one.",
    ],
    r"Is there (.+) but no (.+)\?": ["Can {0} be seen, without any {1}?", "Does this show {0} and no {1}?"],
    r"Are there more (.+) than (.+)\?": [
        "Does this photo hold more {0} than {1}?",
        "Are there fewer {1} than {0} here?",
    ],
    r"Is the (.+) to the left or to the right of the (.+)\?": [
        "Would you say the {0} is left of the {1} or right of it?",
        "Does the {0} lie to the right or the left of the {1}?",
    ],
    r"Are there at least (\d+) (.+)\?": [
        "Can you count {0} or more {1}?",
        "Does the picture have at least {0} {1} in it?",
    ],
    r"Is the (.+) higher in the image than the (.+)\?": [
        "Does the {0} appear higher up than the {1}?",
        "Is the {1} positioned below the {0} in this shot?",
    ],
    r"Find the (left|right)most (.+)\.": ["Show me the {1} furthest to the {0}.", "Where's the {0}most {1}?"],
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
