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
        "Looking {1} of the {2}, how many {0} do you see?",
        "Find the {2}. How many {0} are on its {1} in the picture?",
        "number of {0} {1} of the {2}",
        "Could you count the {0} that sit on the {1}-hand side of the {2}?",
        "I only care about the {0} to the {1} of the {2}. How many are there?",
        "To the {1} of the {2} there are how many {0}?",
    ],
    r"How many (.+) are (?:in the image|there)\?": [
        "how many {0} can u spot here",
        "What's the total number of {0} in this photo?",
        "I'm curious about the {0} in this shot. How many are there?",
        "This picture shows how many {0}?",
        "Tell me how many {0} appear in the scene, please.",
        "Take a look at my pic. How many {0} does it have?",
    ],
    r"Count the (.+)\.": [
        "Give me a tally of the {0}.",
        "Would you mind counting up all the {0} for me?",
        "{0} count please",
        "See the {0}? Tell me how many there are.",
        "I need to know the number of {0} here.",
        "Go through the photo and add up the {0}. What do you get?",
    ],
    r"The first image has more (.+) than the second image\.": [
        "Does the first photo contain more {0} than the second one?",
        "Compare these two pictures. Are there more {0} in the first?",
        "more {0} in pic 1 than in pic 2, yes or no?",
        "I think the second image has fewer {0} than the first. Am I right?",
        "Is it true that the {0} in the first shot outnumber those in the second?",
        "When it comes to {0}, is the count higher in image one than in image two?",
    ],
    r"Is there (.+) but no (.+)\?": [
        "Does this photo show {0} without any {1} in the frame?",
        "I need a picture that has {0} and no {1}. Does this one qualify?",
        "{0} present, {1} absent, yes or no?",
        "Can you confirm that {0} is visible here while no {1} is?",
        "Check for {0} and for any {1}. Is only the former there?",
        "Is it true that there's no {1} in this shot, but there is {0}?",
    ],
    r"Are there more (.+) than (.+)\?": [
        "Do the {0} outnumber the {1} in this photo?",
        "Count the {0} and the {1}. Is the first number bigger?",
        "more {0} than {1} here?",
        "Would you say the number of {0} is greater than the number of {1}?",
        "It looks to me like there are fewer {1} than {0}. Is that right?",
        "Compared with {1}, does this picture have more {0}?",
    ],
    r"Is the (.+) to the left or to the right of the (.+)\?": [
        "Which side of the {1} is the {0} on, left or right?",
        "Look at the {1}. Is the {0} left or right of it?",
        "{0} relative to the {1}: left or right?",
        "Starting from the {1}, would I look left or right to find the {0}?",
        "Please tell me whether the {0} sits right or left of the {1}.",
        "I'm trying to locate the {0}. Does it appear on the left or the right side of the {1}?",
    ],
    r"Are there at least (\d+) (.+)\?": [
        "Can you see {0} or more {1} in this photo?",
        "I need a minimum of {0} {1}. Does this picture have that many?",
        "{1}: at least {0} of them, yes or no?",
        "Does the number of {1} here reach {0}?",
        "Count the {1}. Do you get {0} or more?",
        "Please check whether the image contains no fewer than {0} {1}.",
    ],
    r"Is the (.+) higher in the image than the (.+)\?": [
        "Does the {0} appear further up in the photo than the {1}?",
        "Look at the {0} and the {1}. Is the former closer to the top of the picture?",
        "{0} higher up than the {1} in this pic?",
        "Compared to the {1}, is the {0} nearer the top edge?",
        "I think the {1} sits lower in the frame than the {0}. Am I right?",
        "Can you tell me if the {0} is positioned above the level of the {1} in this shot?",
    ],
    r"Find the (left|right)most (.+)\.": [
        "Which {1} is furthest to the {0}? Draw a box around it.",
        "Show me where the {1} on the far {0} is.",
        "box the {1} closest to the {0} edge",
        "Could you locate the first {1} from the {0} for me?",
        "There may be more than one {1} here. Mark the one that's farthest {0}.",
        "I'd like a bounding box for whichever {1} is most to the {0}.",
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
