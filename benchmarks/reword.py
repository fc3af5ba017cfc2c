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
        "In this picture, how many {0} can you see on the {1} side of the {2}?",
        "Find the {2}. What number of {0} do you see {1} of it?",
        "count the {0} that sit {1} of the {2}",
        "I need the number of {0} located to the {1} of the {2}, please.",
        "To the {1} of the {2} there are how many {0}?",
        "I only care about {0} further {1} than the {2}. How many are there?",
    ],
    r"How many (.+) are (?:in the image|there)\?": [
        "What's the total number of {0} in this photo?",
        "how many {0} can u spot here",
        "I'm curious about the {0} in this shot. How many are there?",
        "Could you tell me how many {0} this picture shows?",
        "Number of {0} visible?",
        "Take a look at this photo. It contains how many {0}?",
    ],
    r"Count the (.+)\.": [
        "Please tally up all the {0} you can see.",
        "Give me a count of the {0} in this picture.",
        "Can you add up the {0} for me?",
        "Look for {0}. Tell me how many you find.",
        "{0} - how many in total?",
        "I'd like to know what the number of {0} comes to.",
    ],
    r"The first image has more (.+) than the second image\.": [
        "Does the first photo show more {0} than the second one does?",
        "Compare these two pictures. Are there more {0} in the first?",
        "more {0} in pic 1 than pic 2, yes or no?",
        "I think the second image has fewer {0} than the first. Am I right?",
        "Is it true that the {0} in the first shot outnumber those in the second?",
        "Compared with image two, does image one contain a greater number of {0}?",
    ],
    r"Is there (.+) but no (.+)\?": [
        "Does this photo show {0} without any {1} in sight?",
        "I'm looking for a picture with {0} and no {1}. Does this one qualify?",
        "can you see {0} here but not a single {1}",
        "Is it true that {0} is present while no {1} appears?",
        "There should be no {1}, but there should be {0}. Is that the case?",
        "Yes or no: the image contains {0} and lacks any {1}.",
    ],
    r"Are there more (.+) than (.+)\?": [
        "Do the {0} outnumber the {1} in this photo?",
        "Count the {0} and the {1}. Are there more of the former?",
        "Would you say this picture has fewer {1} than {0}?",
        "is the number of {0} bigger than the number of {1}",
        "It looks to me like there are more {0} here than {1}. Is that right?",
        "Compared to {1}, does the image show a larger number of {0}?",
    ],
    r"Is the (.+) to the left or to the right of the (.+)\?": [
        "Which side of the {1} is the {0} on, left or right?",
        "Look at the {1}. Is the {0} left or right of it?",
        "{0} relative to the {1}: left or right?",
        "Could you tell me whether the {0} sits left or right of the {1}?",
        "I can see the {0} and the {1}. Is the former on the left or the right of the latter?",
        "Starting from the {1}, do I go left or right to get to the {0}?",
    ],
    r"Are there at least (\d+) (.+)\?": [
        "Does this picture contain {0} or more {1}?",
        "I need a minimum of {0} {1}. Does the photo have that many?",
        "can you see no fewer than {0} {1} here",
        "Count the {1}. Do you get {0} or more?",
        "Is the number of {1} greater than or equal to {0}?",
        "Please check whether the {1} in this shot number at least {0}.",
    ],
    r"Is the (.+) higher in the image than the (.+)\?": [
        "Does the {0} appear further up in the photo than the {1}?",
        "Look at the {0} and the {1}. Is the first one nearer the top of the picture?",
        "is the {1} lower in the frame than the {0}",
        "Compared with the {1}, is the {0} closer to the top edge?",
        "I think the {0} sits higher up in this shot than the {1}. Correct?",
        "Can you tell me if the {0} is positioned above the level of the {1} in the picture?",
    ],
    r"Find the (left|right)most (.+)\.": [
        "Which {1} is furthest to the {0}? Draw a box around it.",
        "Show me where the {1} on the far {0} is.",
        "box the {1} closest to the {0} edge",
        "Could you locate the first {1} from the {0}?",
        "I want the {1} that's farther {0} than any other. Please mark it.",
        "Give me the bounding box for the {0}most {1} in this photo.",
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
