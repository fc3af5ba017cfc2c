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
        "Looking to the {1} of the {2}, how many {0} do you see?",
        "What's the count of {0} that are {1} of the {2}?",
        "Tell me how many {0} appear further {1} than the {2}.",
        "Counting only the ones to the {1} of the {2}, how many {0} are there?",
    ],
    r"How many (.+) are (?:in the image|there)\?": [
        "How many {0} can you spot in this shot?",
        "This photo has how many {0} in it?",
        "I'd like to know how many {0} the picture shows.",
        "What's the total number of {0} pictured here?",
    ],
    r"Count the (.+)\.": [
        "Tally up the {0} for me.",
        "Could you do a quick count of the {0}?",
        "I need the number of {0}, please.",
        "Go through the {0} and tell me how many you get.",
    ],
    r"The first image has more (.+) than the second image\.": [
        "Compared with the second photo, does the first one show more {0}?",
        "There are fewer {0} in the second picture than in the first.",
        "Do the {0} in image one outnumber those in image two?",
        "Is it true that you can see more {0} in the first pic than in the second?",
    ],
    r"Is there (.+) but no (.+)\?": [
        "Does this picture have {0} in it without any {1}?",
        "Is it true that there's {0} here and not a single {1}?",
        "Can you see {0}, with no {1} anywhere in the shot?",
        "Does the photo show {0} while lacking any {1}?",
    ],
    r"Are there more (.+) than (.+)\?": [
        "Would you say the {0} outnumber the {1} here?",
        "Does this photo have fewer {1} than it has {0}?",
        "If you count both, do you get more {0} than {1}?",
        "Compared to the {1}, is there a larger number of {0}?",
    ],
    r"Is the (.+) to the left or to the right of the (.+)\?": [
        "Relative to the {1}, is the {0} on the left or the right?",
        "Left or right: which side of the {1} is the {0} on?",
        "Does the {0} sit further left or further right than the {1}?",
        "Starting from the {1}, would I look left or right to find the {0}?",
    ],
    r"Are there at least (\d+) (.+)\?": [
        "Can you spot {0} or more {1} in this photo?",
        "Does the picture contain a minimum of {0} {1}?",
        "Do the {1} number at least {0}?",
        "Is it true that there are no fewer than {0} {1} here?",
    ],
    r"Is the (.+) higher in the image than the (.+)\?": [
        "Does the {0} appear further up in the photo than the {1}?",
        "Is the {0} nearer the top of the picture than the {1} is?",
        "Compared with the {1}, does the {0} sit higher in the frame?",
        "Is the {1} lower down in the shot than the {0}?",
    ],
    r"Find the (left|right)most (.+)\.": [
        "Whereabouts is the {1} that's furthest to the {0}?",
        "Give me the position of the {0}most {1}.",
        "Locate whichever {1} is closest to the {0} edge of the photo.",
        "Tell me where the first {1} from the {0} is.",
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
