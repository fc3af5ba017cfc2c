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
        "Please state the number of {0} located on the {1} side of the {2}.",
        "See the {2}? I'm wondering how many {0} there are to its {1}.",
        "Find the {2}, then count the {0} to the {1} of it.",
    ],
    r"How many (.+) are (?:in the image|there)\?": [
        "Number of {0} in the pic?",
        "What is the total number of {0} that appear in this photograph?",
        "Hey, can you tell me how many {0} you see here?",
        "Look over the picture and tell me how many {0} it contains.",
    ],
    r"Count the (.+)\.": [
        "Total {0}?",
        "Please determine the number of {0} present.",
        "Could you tally up the {0} for me?",
        "Find all the {0}, then say how many there are.",
    ],
    r"The first image has more (.+) than the second image\.": [
        "More {0} in image 1 than in image 2?",
        "Is it true that the number of {0} in the first photograph exceeds that in the second?",
        "I think there are fewer {0} in the second pic than in the first one. Am I right?",
        "Count the {0} in both pictures, then say whether the first one has more.",
    ],
    r"Is there (.+) but no (.+)\?": [
        "Got {0} and no {1} here?",
        "Does the photograph contain {0} while not containing any {1}?",
        "Am I right that there's no {1} in this pic, but there is {0}?",
        "Check for {0}, then for any {1}. Is only the former present?",
    ],
    r"Are there more (.+) than (.+)\?": [
        "Do {0} outnumber {1}?",
        "Is the number of {0} greater than the number of {1}?",
        "Just curious, do you see fewer {1} than {0} here?",
        "Count the {0} and the {1}, then tell me whether there are more of the former.",
    ],
    r"Is the (.+) to the left or to the right of the (.+)\?": [
        "The {0}: left or right of the {1}?",
        "Relative to the {1}, on which side is the {0} positioned, left or right?",
        "Hey, which side of the {1} is the {0} on, the left or the right?",
        "Find the {1}, then tell me whether the {0} is on its left or its right.",
    ],
    r"Are there at least (\d+) (.+)\?": [
        "{0} or more {1}?",
        "Does the photograph contain a minimum of {0} {1}?",
        "I'm looking for {1}, no fewer than {0} of them. Does this pic have that many?",
        "Count the {1} and tell me whether the total is {0} or higher.",
    ],
    r"Is the (.+) higher in the image than the (.+)\?": [
        "{0} higher up in the frame than the {1}?",
        "Does the {0} occupy a higher position in the photograph than the {1} does?",
        "Would you say the {1} sits lower in the pic than the {0}?",
        "Locate the {0} and the {1}, then say if the former is closer to the top of the picture.",
    ],
    r"Find the (left|right)most (.+)\.": [
        "Box the {1} farthest {0}.",
        "Please provide the bounding box of the {1} nearest the {0} edge of the image.",
        "Can you show me where the {1} that's furthest to the {0} is?",
        "Look at each {1}, then draw a box around the first one from the {0}.",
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
