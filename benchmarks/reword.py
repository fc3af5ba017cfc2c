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
        "Give me a count of the {0} located {1} of the {2}.",
        "How many {0} can be seen to the {1} side of the {2}?",
    ],
    r"How many (.+) are (?:in the image|there)\?": [
        "In this picture, how many {0} are shown?",
        "How many {0} do we have here?",
    ],
    r"Count the (.+)\.": ["Could you count the {0} for me?", "Report the number of {0} in the scene."],
    r"The first image has more (.+) than the second image\.": [
        "Is it true that the first picture shows more {0} than the second picture?",
        "There are fewer {0} in the second photo than in the first photo.",
    ],
    r"Is there (.+) but no (.+)\?": ["Is {0} visible while no {1} is?", "Does the image contain {0}, but not any {1}?"],
    r"Are there more (.+) than (.+)\?": [
        "Is the count of {0} higher than the count of {1}?",
        "Do you see more {0} than {1}?",
    ],
    r"Is the (.+) to the left or to the right of the (.+)\?": [
        "Is the {0} situated on the right or on the left of the {1}?",
        "On which side of the {1} is the {0}: left or right?",
    ],
    r"Are there at least (\d+) (.+)\?": [
        "Is the number of {1} at least {0}?",
        "Does the scene contain a minimum of {0} {1}?",
    ],
    r"Is the (.+) higher in the image than the (.+)\?": [
        "In the photo, is the {1} lower than the {0}?",
        "Is the {0} located above the {1}?",
    ],
    r"Find the (left|right)most (.+)\.": ["Point out the {1} on the far {0}.", "Locate the {0}-most {1}, please."],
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
