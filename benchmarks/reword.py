"""Writes coco/compose.jsonl again with each question in other words, to show that nothing rests on its templates.

    python benchmarks/reword.py COMPOSE.jsonl OUTPUT.jsonl

The wordings are by a model that had seen only the templates. Once vpl is changed for them, they must be replaced.
"""

import json
import re
import sys
from pathlib import Path

WORDINGS = {
    r"How many (.+) are to the (left|right) of the (.+)\?": [
        "What's the number of {0} to the {1} of the {2}?",
        "To the {1} of the {2}, how many {0} are there?",
        "How many {0} can you see on the {1} side of the {2}?",
        "Count the {0} that are {1} of the {2}.",
    ],
    r"How many (.+) are (?:in the image|there)\?": [
        "How many {0} can you see in this photo?",
        "What's the total number of {0} in the picture?",
        "In this pic, how many {0} are there?",
        "How many {0} does this image show?",
    ],
    r"Count the (.+)\.": [
        "Can you count the {0} for me?",
        "Tell me how many {0} there are.",
        "Give me a count of the {0}.",
        "Please tally up all the {0}.",
    ],
    r"The first image has more (.+) than the second image\.": [
        "There are more {0} in the first picture than in the second.",
        "Does the first photo show more {0} than the second one?",
        "The second image has fewer {0} than the first.",
        "Compared to image 2, does image 1 contain more {0}?",
    ],
    r"Is there (.+) but no (.+)\?": [
        "Does the picture show {0} but no {1}?",
        "Can you see {0} in this photo, but not a single {1}?",
        "Is it true that there's {0} and no {1} here?",
        "Does this image contain {0} without any {1} being present?",
    ],
    r"Are there more (.+) than (.+)\?": [
        "Do the {0} outnumber the {1}?",
        "Does this photo have more {0} than {1} in it?",
        "Is the number of {0} greater than the number of {1}?",
        "Are there fewer {1} than {0} in the picture?",
    ],
    r"Is the (.+) to the left or to the right of the (.+)\?": [
        "Which side of the {1} is the {0} on, left or right?",
        "Is the {0} left or right of the {1}?",
        "Relative to the {1}, is the {0} on the left or the right?",
        "Left or right: where is the {0} compared to the {1}?",
    ],
    r"Are there at least (\d+) (.+)\?": [
        "Are there {0} or more {1} in the picture?",
        "Can you see at least {0} {1} here?",
        "Does the photo contain a minimum of {0} {1}?",
        "Is the number of {1} at least {0}?",
    ],
    r"Is the (.+) higher in the image than the (.+)\?": [
        "Does the {0} appear higher up in the picture than the {1}?",
        "Is the {0} closer to the top of the photo than the {1} is?",
        "In this image, is the {1} lower down than the {0}?",
        "Compared with the {1}, is the {0} further up in the frame?",
    ],
    r"Find the (left|right)most (.+)\.": [
        "Locate the {1} that's furthest to the {0}.",
        "Where is the {0}most {1} in this photo?",
        "Draw a box around the {1} farthest {0}.",
        "Show me the {1} closest to the {0} edge of the picture.",
    ],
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
