"""Writes coco/compose.jsonl again with each question in other words, to show that nothing rests on its templates.

    python benchmarks/reword.py COMPOSE.jsonl OUTPUT.jsonl

The wordings are by a model that had seen only the templates. For a fair score after a change to how vpl reads
questions, replace them with new ones.
"""

import json
import re
import sys
from pathlib import Path

WORDINGS = {
    r"How many (.+) are to the (left|right) of the (.+)\?": [
        "Number of {0} {1} of the {2}?",
        "How many {0} are located on the {1}-hand side of the {2}?",
        "how many {0} can u see to the {1} of the {2}",
        "Look at the {2}. How many {0} are to its {1}?",
    ],
    r"How many (.+) are (?:in the image|there)\?": [
        "Total {0} in this image?",
        "What is the number of {0} present in the photograph?",
        "how many {0} are in this pic",
        "How many {0} can you see in the picture?",
    ],
    r"Count the (.+)\.": [
        "Need a count of {0}.",
        "Please determine the total number of {0}.",
        "can you count up the {0} for me",
        "Count all the {0} and write down the number.",
    ],
    r"The first image has more (.+) than the second image\.": [
        "More {0} in image 1 than image 2?",
        "Does the first image contain a greater number of {0} than the second?",
        "does the first pic have more {0} than the second one",
        "Look at both pictures. Are there more {0} in the first picture than in the second?",
    ],
    r"Is there (.+) but no (.+)\?": [
        "Has {0} and no {1}?",
        "Does the image contain {0} while containing no {1}?",
        "does this pic have {0} in it but no {1}",
        "Is it true that the picture shows {0} but does not show any {1}?",
    ],
    r"Are there more (.+) than (.+)\?": [
        "More {0} than {1}?",
        "Does the number of {0} exceed the number of {1}?",
        "so does this pic have more {0} than {1}",
        "Look at the picture. Do the {0} outnumber the {1}?",
    ],
    r"Is the (.+) to the left or to the right of the (.+)\?": [
        "{0} left or right of the {1}?",
        "Relative to the {1}, is the {0} positioned on the left or on the right?",
        "which side of the {1} is the {0} on, left or right",
        'Write "left" or "right": the {0} is to the ____ of the {1}.',
    ],
    r"Are there at least (\d+) (.+)\?": [
        "{0} or more {1}?",
        "Does the image contain no fewer than {0} {1}?",
        "does this pic have at least {0} {1} in it",
        "Can you find {0} or more {1} in the picture? Answer yes or no.",
    ],
    r"Is the (.+) higher in the image than the (.+)\?": [
        "{0} higher in frame than the {1}?",
        "Is the {0} positioned closer to the top of the image than the {1} is?",
        "is the {0} further up in the pic than the {1}",
        "Look at the {0} and the {1}. Does the {0} appear higher up in the picture?",
    ],
    r"Find the (left|right)most (.+)\.": [
        "Location of {0}most {1}?",
        "Give the position of the {1} that lies farthest to the {0} in the image.",
        "wheres the {1} thats furthest to the {0}",
        "Where in the picture is the {1} that is closest to the {0} edge?",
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
