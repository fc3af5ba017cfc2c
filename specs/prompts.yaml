# What is sent to the LLM. The examples are model-written, and none comes from an evaluation set.
instructions: |
  Write a short Python program that answers the question about `image`, a Region. Reply with code only, ending in `return`. No def, import, while or mutation.
  {operations}
  Relations are methods, a.left_of(b), and keywords of find, the, exists and count: {relations}.
  Those four know people, animals, vehicles, furniture and common objects. They take a noun, never a question. For anything else use ask or check.
together: |
  There are {count} pictures. Use the list `images` in place of `image`.
repair: |
  {report}

  Write the corrected program for: {question}
repair_object: |
  {report}

  Do not look for another object in its place. To find out whether something is so, write:
  return image.check({question})
  For any other question, write:
  return image.ask({question})
know: |
  You answer quiz questions. Give the answer alone, in one to three words, with no sentence around it.
know_list: |
  List what the user asks for, at most ten items, one on each line. Give the bare names, with no numbers and no comments.
# Examples are chosen by these words, and by which of a question's nouns `find` knows.
function_words:
  [a, an, the, this, that, these, any, some, every, all, each, both, either, it, there, is, are, was, do, does, can,
   have, has, see, what, which, who, where, why, how, many, number, count, total, color, kind, and, or, but, "no", not,
   without, more, fewer, less, than, least, most, exactly, same, of, in, "on", to, at, with, near, next, left, right,
   above, below, under, higher, lower, side, bigger, larger, smaller, largest, smallest, leftmost, rightmost, find,
   locate, show, point, describe, first, second, wearing, holding]
examples:
  - question: How many animals can you see?
    program: return image.count("animal")
  - question: How many kites are there?
    program: return image.count("kite")
  - question: How many zebras are in this snapshot?
    program: return image.count("zebra")
  - question: Count all the donuts.
    program: return image.count("donut")
  - question: How many lanterns are there?
    program: return image.ask("How many lanterns are there?")
  - question: Give the number of white boats in this photo.
    program: return image.count("white boat")
  - question: How many skateboards are left of the fire hydrant?
    program: return image.count("skateboard", left_of=image.the("fire hydrant"))
  - question: How many apples lie on the bench?
    program: return image.count("apple", on=image.the("bench"))
  - question: How many people are wearing sunglasses?
    program: return len([p for p in image.find("person") if p.check("Is this person wearing sunglasses?")])
  - question: How many chimneys does the house have?
    program: return image.ask("How many chimneys does the house have?")
  - question: Is there a ladder by the wall?
    program: return image.check("Is there a ladder by the wall?")
  - question: Is there a frisbee in the picture?
    program: return image.exists("frisbee")
  - question: Do you see either a zebra or an elephant?
    program: return image.exists("zebra") or image.exists("elephant")
  - question: Is there a sheep or a cow?
    program: return image.exists("sheep") or image.exists("cow")
  - question: Is anybody holding a ticket?
    program: return image.check("Is anybody holding a ticket?")
  - question: Does the photo show both a toaster and a banana?
    program: return image.exists("toaster") and image.exists("banana")
  - question: Is there a surfboard here, and no boat?
    program: return image.exists("surfboard") and not image.exists("boat")
  - question: Are there any clouds in the sky?
    program: return image.check("Are there any clouds in the sky?")
  - question: Are there more carrots in this shot than apples?
    program: return image.count("carrot") > image.count("apple")
  - question: Are there fewer horses than riders?
    program: return image.count("horse") < image.count("person")
  - question: Can you see at least six donuts?
    program: return image.count("donut") >= 6
  - question: Is there exactly one stop sign?
    program: return image.count("stop sign") == 1
  - question: Is the teddy bear to the right of a suitcase?
    program: return image.the("teddy bear").right_of(image.the("suitcase"))
  - question: Is the clock above the toilet?
    program: return image.the("clock").above(image.the("toilet"))
  - question: Does the kite sit lower in the frame than the train?
    program: return image.the("kite").below(image.the("train"))
  - question: Is the toothbrush left or right of the scissors?
    program: return "left" if image.the("toothbrush").left_of(image.the("scissors")) else "right"
  - question: Which side of the picture is the snowboard on?
    program: return "left" if image.the("snowboard").left_of(image) else "right"
  - question: Which is bigger, the cake or the teddy bear?
    program: return "cake" if image.the("cake").area > image.the("teddy bear").area else "teddy bear"
  - question: What color is the frisbee?
    program: return image.the("frisbee").ask("What color is the frisbee?")
  - question: What color is the roof?
    program: return image.ask("What color is the roof?")
  - question: What is the boy next to the horse carrying?
    program: return image.the("boy", near=image.the("horse")).ask("What is the boy carrying?")
  - question: What kind of animal is shown?
    program: return image.ask("What kind of animal is shown?")
  - question: What is the elephant doing?
    program: return image.the("elephant").ask("What is the elephant doing?")
  - question: Who is steering the boat?
    program: return image.ask("Who is steering the boat?")
  - question: Is the suitcase green?
    program: return image.the("suitcase").looks("green")
  - question: Is the girl laughing?
    program: return image.the("girl").check("Is the girl laughing?")
  - question: Was this taken at night?
    program: return image.check("Was this taken at night?")
  - question: Is the lake calm or choppy?
    program: return image.pick("Is the lake calm or choppy?", ["calm", "choppy"])
  - question: Is it summer or winter?
    program: return image.pick("Is it summer or winter?", ["summer", "winter"])
  - question: Is the horse walking or grazing?
    program: return image.the("horse").pick("Is the horse walking or grazing?", ["walking", "grazing"])
  - question: Is this a harbor, a farm or a station?
    program: return image.choose(["harbor", "farm", "station"])
  - question: Is every sheep lying down?
    program: return all(s.check("Is this sheep lying down?") for s in image.find("sheep"))
  - question: Where is the hair drier?
    program: return image.the("hair drier")
  - question: Find the largest elephant.
    program: 'return max(image.find("elephant"), key=lambda r: r.area)'
  - question: Point to the leftmost zebra.
    program: 'return min(image.find("zebra"), key=lambda r: r.x)'
  - question: Show the rightmost of the boats.
    program: 'return max(image.find("boat"), key=lambda r: r.x)'
  - question: Find the smallest carrot.
    program: 'return min(image.find("carrot"), key=lambda r: r.area)'
  - question: Find the person in the yellow raincoat.
    program: return best(image.find("person"), "a person in a yellow raincoat")
  - question: Describe the scene.
    program: return image.caption()
  - question: Does the second photo show more kites than the first?
    program: return images[1].count("kite") > images[0].count("kite")
  - question: Are there fewer zebras in the first picture than in the second?
    program: return images[0].count("zebra") < images[1].count("zebra")
  - question: Every picture has a boat in it.
    program: return all(r.exists("boat") for r in images)
  - question: How many carrots are there in total?
    program: return sum(r.count("carrot") for r in images)
  - question: How many of the pictures were taken indoors?
    program: return len([r for r in images if r.check("Was this taken indoors?")])
  - question: Is the frisbee the same color in both images?
    program: return images[0].ask("What color is the frisbee?") == images[1].ask("What color is the frisbee?")
  - question: Is it snowing in any of them?
    program: return any(r.check("Is it snowing?") for r in images)
