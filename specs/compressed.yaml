# Written by `vpl compress`.
format: 1
specs: ff538af40e62
llm: ''
definitions:
  Region.find: every object of that name
  Region.the: the best match
  Region.exists: whether there is one
  Region.count: how many there are
  Region.ask: a short answer to any question
  Region.check: answers a yes-or-no question
  Region.looks: whether it has a color, material or state
  Region.choose: the option that describes it best
  Region.pick: answers a question with one of the options
  Region.who: answers with man, woman, boy or girl
  Region.caption: a few words on what it shows
  Region.read: the text written on it
  Region.depth: how far away it is
  best: the region that fits the description best
  Region.left_of: further left
  Region.right_of: further right
  Region.above: higher up
  Region.below: lower down
  Region.on: resting on it
  Region.inside: within it
  Region.near: close to it
  Region.overlaps: partly in the same place
  Region.behind: further from the camera
  Region.in_front_of: nearer to the camera
  distance: pixels between their centres
  Region.side: the part of the picture to one side of it
  know: a fact that is not in the picture
  know_list: the members of a category
  number: the number in a text
  Region.segment: the same object, with its outline
  Image.blur: blurs them
  Image.blur_background: blurs all but them
  Image.color_pop: turns all but them grey
  Image.cover: hides them under a color or an emoji
  Image.tag: draws a labelled box around each
  Image.replace: paints something else in their place
types:
  obj:
    operations:
    - Region.find
    - Region.the
    - Region.exists
    - Region.check
    - Region.looks
    snippets:
    - question: Is there a kettle in the picture?
      program: return image.exists("kettle")
    - question: Can you see a canoe or a raft?
      program: return image.exists("canoe") or image.exists("raft")
    - question: Does the photo show both a ladder and a bucket?
      program: return image.exists("ladder") and image.exists("bucket")
    - question: Is there a surfboard here, and no boat?
      program: return image.exists("surfboard") and not image.exists("boat")
    - question: Are any purple kites visible?
      program: return image.exists("purple kite")
    - question: Is there a barrel that is rusty?
      program: return image.exists("rusty barrel")
    - question: Are the kettle and the jug both copper?
      program: return image.the("kettle").looks("copper") and image.the("jug").looks("copper")
    - question: Are there any tents or yellow kayaks?
      program: return image.exists("tent") or image.exists("yellow kayak")
    - question: Is this a picture without any zebras?
      program: return not image.exists("zebra")
    - question: Are there lanterns in this scene?
      program: return image.exists("lantern")
  attr:
    operations:
    - Region.the
    - Region.ask
    - Region.check
    - Region.looks
    - Region.pick
    - Region.left_of
    - Region.above
    snippets:
    - question: What color is the canoe?
      program: return image.ask(question, about=image.the("canoe"))
    - question: Is the kettle shiny?
      program: return image.check(question, about=image.the("kettle"))
    - question: Is the lake calm or choppy?
      program: return image.pick(question, options, about=image.the("lake"))
    - question: Which side of the picture is the anchor on?
      program: return "left" if image.the("anchor").left_of(image) else "right"
    - question: Is the tent on the left or on the right?
      program: return "left" if image.the("tent").left_of(image) else "right"
    - question: Is the drum in the upper part of the photo?
      program: return image.the("drum").above(image)
    - question: Do the jug and the kettle have the same color?
      program: return image.check(question)
    - question: How large is the pumpkin?
      program: return image.pick(question, ["small", "large"], about=image.the("pumpkin"))
    - question: Is the barrel by the gate old and rusty?
      program: return image.check(question, about=image.the("barrel"))
  rel:
    operations:
    - Region.the
    - Region.exists
    - Region.ask
    - Region.check
    - Region.who
    - Region.left_of
    - Region.right_of
    - Region.above
    - Region.below
    - distance
    snippets:
    - question: What is the sailor holding?
      program: return image.ask(question)
    - question: Who is steering the canoe?
      program: return image.who(question)
    - question: Is the kettle to the right of the jug?
      program: return image.the("kettle").right_of(image.the("jug"))
    - question: Are there any swans to the left of the pier?
      program: return image.exists("swan", left_of=image.the("pier"))
    - question: Is the rake left or right of the barrel?
      program: return "left" if image.the("rake").left_of(image.the("barrel")) else "right"
    - question: Is the farmer feeding a goose?
      program: return image.check(question)
    - question: Does the kite sit higher in the frame than the train?
      program: return image.the("kite").above(image.the("train"))
    - question: What is behind the tent?
      program: return image.ask(question)
    - question: Is the crate under the ladder?
      program: return image.the("crate").below(image.the("ladder"))
    - question: Is the anchor to the left of the rope?
      program: return image.the("anchor").left_of(image.the("rope"))
    - question: Is the lantern above the gate?
      program: return image.the("lantern").above(image.the("gate"))
  cat:
    operations:
    - Region.the
    - Region.ask
    - Region.choose
    - Region.pick
    - Region.who
    snippets:
    - question: What kind of animal is shown?
      program: return image.ask(question)
    - question: Which vehicle is rusty?
      program: return image.ask(question)
    - question: Who is kneeling?
      program: return image.who(question)
    - question: Which animal is it, a goose or a swan?
      program: return image.pick(question, options)
    - question: What is the wooden piece of furniture called?
      program: return image.ask(question)
    - question: What breed is the dog?
      program: return image.ask(question, about=image.the("dog"))
    - question: Is this tool a rake or a broom?
      program: return image.pick(question, options)
    - question: What type of fruit is not ripe?
      program: return image.ask(question)
  global:
    operations:
    - Region.ask
    - Region.check
    - Region.choose
    - Region.pick
    - Region.caption
    snippets:
    - question: Was this taken at night?
      program: return image.check(question)
    - question: Is it summer or winter?
      program: return image.pick(question, options)
    - question: What is the weather like today?
      program: return image.ask(question)
    - question: Is this a harbor, a farm or a station?
      program: return image.choose(options)
    - question: Describe the scene.
      program: return image.caption()
    - question: What sort of place is shown?
      program: return image.ask(question)
    - question: Is it foggy?
      program: return image.check(question)
    - question: Where was this photo taken?
      program: return image.ask(question)
  counting:
    operations:
    - Region.find
    - Region.the
    - Region.count
    - Region.check
    - Region.left_of
    - Region.on
    - Region.inside
    - Region.near
    - Region.overlaps
    - len
    snippets:
    - question: How many kites can you see?
      program: return image.count("kite")
    - question: How many swans are left of the pier?
      program: return image.count("swan", left_of=image.the("pier"))
    - question: Are there more carrots in this shot than apples?
      program: return image.count("carrot") > image.count("apple")
    - question: Can you see at least six donuts?
      program: return image.count("donut") >= 6
    - question: Do the horses outnumber the riders?
      program: return image.count("horse") > image.count("rider")
    - question: Give the number of white boats.
      program: return image.count("white boat")
    - question: Are there fewer oars than canoes?
      program: return image.count("oar") < image.count("canoe")
    - question: How many people are wearing sunglasses?
      program: return len([r for r in image.find("person") if r.check("Is this person wearing sunglasses?")])
    - question: Is there exactly one stop sign?
      program: return image.count("stop sign") == 1
    - question: How many zebras are there in this picture?
      program: return image.count("zebra")
    - question: Count all the lanterns.
      program: return image.count("lantern")
  grounding:
    operations:
    - Region.find
    - Region.the
    - best
    - Region.left_of
    - Region.right_of
    - Region.above
    - Region.below
    - Region.on
    - Region.inside
    - Region.near
    - Region.overlaps
    - distance
    - Region.x
    - Region.area
    - Region.side
    - min
    - max
    snippets:
    - question: Find the kettle.
      program: return image.the("kettle")
    - question: Point to the leftmost zebra.
      program: 'return min(image.find("zebra"), key=lambda r: r.x)'
    - question: Show the rightmost of the boats.
      program: 'return max(image.find("boat"), key=lambda r: r.x)'
    - question: Locate the largest pumpkin.
      program: 'return max(image.find("pumpkin"), key=lambda r: r.area)'
    - question: woman in a yellow raincoat
      program: return best(image.find("person"), question)
    - question: the spotted cow near the gate
      program: return best(image.find("cow"), question)
    - question: purple scarf
      program: return best(image.find("person"), question)
    - question: Find all the lanterns.
      program: return image.find("lantern")
    - question: Find the swan to the left of the pier.
      program: return image.the("swan", left_of=image.the("pier"))
    - question: Where is the trumpet?
      program: return image.the("trumpet")
    - question: Which kite is furthest to the right?
      program: 'return max(image.find("kite"), key=lambda r: r.x)'
    - question: Locate the canoe that is farthest left.
      program: 'return min(image.find("canoe"), key=lambda r: r.x)'
  pairs:
    operations:
    - Region.find
    - Region.exists
    - Region.count
    - Region.check
    - sum
    snippets:
    - question: Does the second photo show more kites than the first?
      program: return images[1].count("kite") > images[0].count("kite")
    - question: Picture one contains more swans than picture two.
      program: return images[0].count("swan") > images[1].count("swan")
    - question: Are there fewer zebras in the first picture than in the second?
      program: return images[0].count("zebra") < images[1].count("zebra")
    - question: Every picture has a boat in it.
      program: return all(r.exists("boat") for r in images)
    - question: How many carrots are there in total?
      program: return sum(r.count("carrot") for r in images)
    - question: Is it snowing in any of them?
      program: return any(r.check("Is it snowing?") for r in images)
    - question: The left image shows exactly two drums.
      program: return images[0].count("drum") == 2
    - question: There are at least three tents in total.
      program: return sum(r.count("tent") for r in images) >= 3
    - question: Does the first photo have more anchors than the second one?
      program: return images[0].count("anchor") > images[1].count("anchor")
  depth:
    operations:
    - Region.find
    - Region.the
    - Region.ask
    - Region.depth
    - Region.behind
    - Region.in_front_of
    - min
    - max
    snippets:
    - question: Is the kettle closer to the camera than the jug?
      program: return image.the("kettle").depth() < image.the("jug").depth()
    - question: Which is further away, the tent or the canoe?
      program: return "tent" if image.the("tent").depth() > image.the("canoe").depth() else "canoe"
    - question: Find the swan nearest to the camera.
      program: 'return min(image.find("swan"), key=lambda r: r.depth())'
    - question: Is the barn farther from the viewer than the tractor?
      program: return image.the("barn").depth() > image.the("tractor").depth()
    - question: What color is the most distant kite?
      program: 'return max(image.find("kite"), key=lambda r: r.depth()).ask("What color is the kite?")'
    - question: Which is nearer to the camera, the rake or the barrel?
      program: return "rake" if image.the("rake").depth() < image.the("barrel").depth() else "barrel"
  text:
    operations:
    - Region.the
    - Region.read
    - number
    - str.lower
    snippets:
    - question: What does the banner say?
      program: return image.the("banner").read()
    - question: Read the text.
      program: return image.read()
    - question: Is the word "exit" written anywhere?
      program: return "exit" in image.read().lower()
    - question: What number is printed on the ticket?
      program: return image.the("ticket").read()
    - question: What is written on the crate?
      program: return image.the("crate").read()
    - question: What does it say?
      program: return image.read()
    - question: Which words are on the poster?
      program: return image.the("poster").read()
    - question: What is the license plate number?
      program: return image.the("license plate").read()
    - question: Transcribe this page.
      program: return image.read()
  knowledge:
    operations:
    - Region.ask
    - Region.check
    - know
    - know_list
    - number
    snippets:
    - question: What does this animal eat?
      program: return know(f"What does a {image.ask("What animal is this?")} eat?")
    - question: Which country does this dish come from?
      program: return know(f"Which country does {image.ask("What dish is this?")} come from?")
    - question: What is the tool used for?
      program: return image.ask(question)
    - question: Who invented this instrument?
      program: return know(f"Who invented the {image.ask("What instrument is this?")}?")
    - question: Why is the farmer wearing boots?
      program: return image.ask(question)
    - question: On which continent does this bird live?
      program: return know(f"On which continent does the {image.ask("What bird is this?")} live?")
    - question: What vitamin is this fruit known for?
      program: return know(f"What vitamin is the {image.ask("What fruit is this?")} known for?")
  editing:
    operations:
    - Region.find
    - Region.the
    - best
    - Region.segment
    - Image.blur
    - Image.blur_background
    - Image.color_pop
    - Image.cover
    - Image.replace
    snippets:
    - question: Blur all the faces.
      program: return image.blur(image.find("face"))
    - question: Blur the background behind the sailor.
      program: return image.blur_background(image.the("sailor"))
    - question: Keep only the kites in color.
      program: return image.color_pop(image.find("kite"))
    - question: Hide the faces with a winking emoji.
      program: return image.cover(image.find("face"), fill="winking face")
    - question: Replace the kettle with a teapot.
      program: return image.replace(image.the("kettle"), "a teapot")
    - question: Cover the banners in red.
      program: return image.cover(image.find("banner"), fill="red")
    - question: Blur everything except the goose.
      program: return image.blur_background(image.the("goose"))
    - question: Blur the background.
      program: return image.blur_background(best(image.find("object"), "the main subject"))
    - question: Blur everything except the swans.
      program: return image.blur_background(image.find("swan"))
    - question: Pixelate the license plates.
      program: return image.blur(image.find("license plate"))
    - question: Make everything but the canoe black and white.
      program: return image.color_pop(image.the("canoe"))
  tagging:
    operations:
    - Region.find
    - Region.the
    - Region.ask
    - Region.choose
    - know_list
    - Image.tag
    snippets:
    - question: Tag all the animals.
      program: return image.tag(image.find("animal"))
    - question: Label each kite with its color.
      program: return image.tag(image.find("kite"), labels=[r.ask("What color is the kite?") for r in image.find("kite")])
    - question: Draw a box around the trumpet.
      program: return image.tag(image.the("trumpet"))
    - question: Mark the largest pumpkin as "winner".
      program: return image.tag(image.the("largest pumpkin"), labels="winner")
    - question: Tag each dog with its breed.
      program: return image.tag(image.find("dog"), labels=[r.choose(know_list("breeds of dog")) for r in image.find("dog")])
    - question: Draw boxes around the drums.
      program: return image.tag(image.find("drum"))
    - question: Annotate every object.
      program: return image.tag(image.find("object"))
    - question: Outline the boats.
      program: return image.tag(image.find("boat"))
