# The question types. `examples` seed the program library, and the first few are a type's snippets in the prompt.
# `questions` only teach the classifier. All are model-written, and none comes from an evaluation set.
format: 1
types:
  obj:
    definition: whether things of some kind are in the picture
    answers: [yes or no]
    examples:
      Is there a kettle in the picture?: return image.exists("kettle")
      Can you see a canoe or a raft?: return image.exists("canoe") or image.exists("raft")
      Does the photo show both a ladder and a bucket?: return image.exists("ladder") and image.exists("bucket")
      Is there a surfboard here, and no boat?: return image.exists("surfboard") and not image.exists("boat")
      Are any purple kites visible?: return image.exists("purple kite")
      Is there a barrel that is rusty?: return image.exists("rusty barrel")
      Are the kettle and the jug both copper?: return image.the("kettle").looks("copper") and image.the("jug").looks("copper")
      Are there any tents or yellow kayaks?: return image.exists("tent") or image.exists("yellow kayak")
      Is this a picture without any zebras?: return not image.exists("zebra")
      Are there lanterns in this scene?: return image.exists("lantern")
      Is there either an anchor or a rope in the photo?: return image.exists("anchor") or image.exists("rope")
      Are there both pumpkins and rakes here?: return image.exists("pumpkin") and image.exists("rake")
      Can you see a toaster but not a banana?: return image.exists("toaster") and not image.exists("banana")
      Do you see any tractors?: return image.exists("tractor")
      Are there anchors or chains that are rusty?: return image.exists("rusty anchor") or image.exists("rusty chain")
      Is there a drum that is not red?: return any(not r.looks("red") for r in image.find("drum"))
      Is there neither a violin nor a harp?: return not image.exists("violin") and not image.exists("harp")
      Does the picture have a carrot in it while lacking a donut?: return image.exists("carrot") and not image.exists("donut")
      Is a giraffe present?: return image.exists("giraffe")
    questions:
      - Do you see either a green crate or a wheelbarrow there?
      - Is there any hammock in the photograph?
      - Are there any oars in this image that are wooden?
      - Do you see both a fountain and a statue?
      - Are there either sleds or igloos in the scene?
      - Do both the tall sailor and the cook look tired?
      - Is there a lighthouse or a pier?
      - Are there both a piano and a stool in this photo?
      - Do you see swans in this picture?
      - Is there a broom that is made of straw?
      - Does this image contain a crane?
      - Is the barrel next to the gate rusty, and the crate wooden?
      - Are there any silver trumpets or drums in the picture?
      - Any penguins here?
  attr:
    definition: what an object looks like, is made of or is doing, or where in the picture it is
    answers: [yes or no, option, text]
    examples:
      What color is the canoe?: return image.ask(question, about=image.the("canoe"))
      Is the kettle shiny?: return image.check(question, about=image.the("kettle"))
      Is the lake calm or choppy?: return image.pick(question, options, about=image.the("lake"))
      Which side of the picture is the anchor on?: return "left" if image.the("anchor").left_of(image) else "right"
      Is the tent on the left or on the right?: return "left" if image.the("tent").left_of(image) else "right"
      Is the drum in the upper part of the photo?: return image.the("drum").above(image)
      Do the jug and the kettle have the same color?: return image.check(question)
      How large is the pumpkin?: return image.pick(question, ["small", "large"], about=image.the("pumpkin"))
      Is the barrel by the gate old and rusty?: return image.check(question, about=image.the("barrel"))
      On which side of the photo is the red tractor?: return "left" if image.the("tractor").left_of(image) else "right"
      On which side are the swans?: return "left" if image.the("swan").left_of(image) else "right"
      Which side is the lantern on?: return "left" if image.the("lantern").left_of(image) else "right"
      Is the harp on the right side or on the left side of the picture?: return "left" if image.the("harp").left_of(image) else "right"
      Is the ladder on the left side of the image?: return image.the("ladder").left_of(image)
      Is the sailor on the right?: return image.the("sailor").right_of(image)
      Is the nest at the top or at the bottom of the picture?: return "top" if image.the("nest").above(image) else "bottom"
      In which part of the photo is the wasp, the bottom or the top?: return "top" if image.the("wasp").above(image) else "bottom"
      Is the rope in the bottom part?: return image.the("rope").below(image)
      What is the color of the kayak near the pier?: return image.ask(question, about=image.the("kayak"))
      Which color do the oars have?: return image.ask(question, about=image.the("oar"))
      What is the bucket made of?: return image.ask(question, about=image.the("bucket"))
      What shape is the clock?: return image.ask(question, about=image.the("clock"))
      What is the giraffe doing?: return image.ask(question, about=image.the("giraffe"))
      Does the hammock look soft?: return image.check(question, about=image.the("hammock"))
      Does the statue to the left of the fountain look tall and pale?: return image.check(question, about=image.the("statue"))
      Are the boots both muddy and brown?: return image.check(question, about=image.the("boots"))
      Is the crate made of pine or oak?: return image.pick(question, options, about=image.the("crate"))
      What color is the sled, orange or purple?: return image.pick(question, options, about=image.the("sled"))
      Is the gate made of the same material as the trough?: return image.check(question)
      Is the color of the sail different from that of the hull?: return image.check(question)
      How big is the igloo?: return image.pick(question, ["small", "large"], about=image.the("igloo"))
      What size is the trumpet?: return image.pick(question, ["small", "large"], about=image.the("trumpet"))
      How tall is the lighthouse?: return image.pick(question, ["short", "tall"], about=image.the("lighthouse"))
      How wide is the canal?: return image.pick(question, ["narrow", "wide"], about=image.the("canal"))
      How long is the rope?: return image.pick(question, ["short", "long"], about=image.the("rope"))
      How clean is the apron?: return image.pick(question, ["dirty", "clean"], about=image.the("apron"))
      Which is bigger, the cake or the teddy bear?: return "cake" if image.the("cake").area > image.the("teddy bear").area else "teddy bear"
      Is every sheep lying down?: return all(r.check("Is this sheep lying down?") for r in image.find("sheep"))
      Are all the kayaks yellow?: return all(r.looks("yellow") for r in image.find("kayak"))
      What do the kettle and the jug have in common?: return image.ask(question)
    questions:
      - Which material is the trough made of?
      - Of what color are the lanterns above the stall?
      - How does the meadow look, lush or dry?
      - How old is the sailor?
      - Is this a purple tractor?
      - Do you think the pier is slippery?
      - Are the oars that are lying on the deck long and wooden?
      - Does the drum have a round shape and a red color?
      - Is the violin the same color as the piano?
      - Do the crate and the barrel have different shapes?
      - Are the rake and the broom made of the same material?
      - What color do you think the hammock is?
      - What is the pattern on the apron?
      - What is the cook next to the oven doing?
      - The barrel that is rusty has what shape?
      - What gender is the juggler?
      - Is the farmer that is to the right of the gate standing or kneeling?
      - Is the penguin swimming?
      - What is the height of the hedge?
      - Is the sled made of wood?
      - Which color is the animal behind the gate?
      - What is common to the sail and the flagpole?
      - Is the plastic bucket on the left of the photo?
      - How hard is the cheese?
      - What kind of material is the roof made of?
      - Does the clown look happy?
      - Where in the picture is the swan, on the left or on the right?
  rel:
    definition: how two objects are related, or which object stands in a relation to another
    answers: [yes or no, option, text]
    examples:
      What is the sailor holding?: return image.ask(question)
      Who is steering the canoe?: return image.who(question)
      Is the kettle to the right of the jug?: return image.the("kettle").right_of(image.the("jug"))
      Are there any swans to the left of the pier?: return image.exists("swan", left_of=image.the("pier"))
      Is the rake left or right of the barrel?: return "left" if image.the("rake").left_of(image.the("barrel")) else "right"
      Is the farmer feeding a goose?: return image.check(question)
      Does the kite sit higher in the frame than the train?: return image.the("kite").above(image.the("train"))
      What is behind the tent?: return image.ask(question)
      Is the crate under the ladder?: return image.the("crate").below(image.the("ladder"))
      Is the anchor to the left of the rope?: return image.the("anchor").left_of(image.the("rope"))
      Is the lantern above the gate?: return image.the("lantern").above(image.the("gate"))
      Is the sled lower than the igloo?: return image.the("sled").below(image.the("igloo"))
      Is the drum on the right side of the piano?: return image.the("drum").right_of(image.the("piano"))
      Is the broom to the right or to the left of the bucket that is rusty?: return "left" if image.the("broom").left_of(image.the("bucket")) else "right"
      Which side of the tractor is the farmer on, left or right?: return "left" if image.the("farmer").left_of(image.the("tractor")) else "right"
      Relative to the pier, is the swan left or right?: return "left" if image.the("swan").left_of(image.the("pier")) else "right"
      Is the nest above or below the lantern?: return "above" if image.the("nest").above(image.the("lantern")) else "below"
      Is there a pumpkin to the right of the wooden crate?: return image.exists("pumpkin", right_of=image.the("crate"))
      Do you see a harp to the left of the juggler who is smiling?: return image.exists("harp", left_of=image.the("juggler"))
      Are there any lanterns above the stall?: return image.exists("lantern", above=image.the("stall"))
      Is there a violin on the stool?: return image.check(question)
      Do you see any oars near the canoe?: return image.check(question)
      Is the hedge behind the fountain?: return image.check(question)
      Is the statue in front of a tower?: return image.check(question)
      Is the jug on top of the barrel?: return image.check(question)
      Is the kayak next to the pier?: return image.the("kayak").near(image.the("pier"))
      Is the goose touching the trough?: return image.the("goose").overlaps(image.the("trough"))
      Is the clown holding a trumpet or a drum?: return image.pick(question, options)
      What kind of animal is to the left of the trough?: return image.ask(question)
      What is the juggler standing on?: return image.ask(question)
      Who is wearing the apron?: return image.who(question)
      Who is in front of the lighthouse?: return image.who(question)
      Who is the sailor talking to?: return image.who(question)
      Who is wearing galoshes?: return image.who(question)
      What is in front of the barn?: return image.ask(question)
      What is the tractor in front of?: return image.ask(question)
      Which piece of furniture is the violin lying on?: return image.ask(question)
      The hammock is hanging from what?: return image.ask(question)
    questions:
      - What is on the sled?
      - What's inside the crate?
      - What is the cook wearing?
      - What is pulled by the tractor?
      - What is the vehicle to the right of the barn called?
      - What is the name of the animal that the farmer is leading?
      - Which kind of food is in the bucket?
      - What type of furniture is the harp next to?
      - What fruit is on top of the barrel?
      - What is taller than the hedge?
      - What hangs over the stall?
      - Where is the goose standing?
      - Where is the anchor?
      - What does the clown carry?
      - What is she stirring?
      - Is he riding a camel?
      - Does the farmer wear a straw hat?
      - Are the oars inside the canoe?
      - Is the rope tied to the pier?
      - Who is the canoe paddled by?
      - In front of what is the statue?
      - What is the device that is on the stool?
      - What animal is the sled pulled by?
      - What is the crate filled with?
      - Which kind of clothing is the juggler wearing?
      - On what is the kettle sitting?
      - What do you think is next to the fountain?
      - Who is carrying the lantern that is lit?
      - What are the swans swimming in?
      - What is the item of furniture behind the piano?
      - Is there a barrel next to the gate that is made of iron?
  cat:
    definition: what kind of thing something is, within a category
    answers: [option, text]
    examples:
      What kind of animal is shown?: return image.ask(question)
      Which vehicle is rusty?: return image.ask(question)
      Who is kneeling?: return image.who(question)
      Which animal is it, a goose or a swan?: return image.pick(question, options)
      What is the wooden piece of furniture called?: return image.ask(question)
      What breed is the dog?: return image.ask(question, about=image.the("dog"))
      Is this tool a rake or a broom?: return image.pick(question, options)
      What type of fruit is not ripe?: return image.ask(question)
    questions:
      - Which kind of instrument is shiny?
      - Which kind of clothing is woolen?
      - What appliance is dented?
      - What is this vegetable called?
      - What is the name of the purple toy?
      - What are the muddy items of clothing?
      - How is the device that is broken called?
      - Who in this photo is yawning?
      - What kind of dessert is this?
      - What animal is it?
      - What is the food that is frozen?
      - Which type of furniture is made of bamboo?
      - What piece of clothing is not dry?
      - What drink is pictured?
      - Who is asleep?
      - What do you think the spotted animal is?
      - Which kind of toy isn't soft?
      - What device is made of brass, the lamp or the bell?
      - What is the vehicle in this picture?
      - What article of clothing is checkered?
  global:
    definition: the whole scene, such as its place, weather or time
    answers: [yes or no, option, text]
    examples:
      Was this taken at night?: return image.check(question)
      Is it summer or winter?: return image.pick(question, options)
      What is the weather like today?: return image.ask(question)
      Is this a harbor, a farm or a station?: return image.choose(options)
      Describe the scene.: return image.caption()
      What sort of place is shown?: return image.ask(question)
      Is it foggy?: return image.check(question)
      Where was this photo taken?: return image.ask(question)
    questions:
      - Which room is shown here?
      - How is the weather looking?
      - Is it indoors or outside?
      - Which place could this be?
      - Is this an outdoor scene?
      - What season is it?
      - What time of day is it?
      - Is the weather stormy?
      - What is happening here?
      - What location is this?
  counting:
    definition: how many things there are, or how numbers of things compare
    answers: [number, yes or no, option]
    examples:
      How many kites can you see?: return image.count("kite")
      How many swans are left of the pier?: return image.count("swan", left_of=image.the("pier"))
      Are there more carrots in this shot than apples?: return image.count("carrot") > image.count("apple")
      Can you see at least six donuts?: return image.count("donut") >= 6
      Do the horses outnumber the riders?: return image.count("horse") > image.count("rider")
      Give the number of white boats.: return image.count("white boat")
      Are there fewer oars than canoes?: return image.count("oar") < image.count("canoe")
      How many people are wearing sunglasses?: return len([r for r in image.find("person") if r.check("Is this person wearing sunglasses?")])
      Is there exactly one stop sign?: return image.count("stop sign") == 1
      How many zebras are there in this picture?: return image.count("zebra")
      Count all the lanterns.: return image.count("lantern")
      What is the number of pumpkins in the photo?: return image.count("pumpkin")
      How many tents does the picture show?: return image.count("tent")
      Count the barrels on the right of the gate.: return image.count("barrel", right_of=image.the("gate"))
      To the right of the tractor, how many geese are there?: return image.count("goose", right_of=image.the("tractor"))
      What is the number of sleds to the left of the igloo?: return image.count("sled", left_of=image.the("igloo"))
      How many apples lie on the bench?: return image.count("apple", on=image.the("bench"))
      Are there more than 3 drums?: return image.count("drum") > 3
      Are there 4 or more anchors?: return image.count("anchor") >= 4
      Are there at most 2 ladders?: return image.count("ladder") <= 2
      Does the photo contain no fewer than 5 jugs?: return image.count("jug") >= 5
      Is the number of rakes greater than the number of brooms?: return image.count("rake") > image.count("broom")
      Are there as many violins as harps?: return image.count("violin") == image.count("harp")
      Are there more swans or geese?: return "swans" if image.count("swan") > image.count("goose") else "geese"
      How many kayaks and canoes are there altogether?: return image.count("kayak") + image.count("canoe")
      How many more crates than barrels are there?: return image.count("crate") - image.count("barrel")
      Count the kites in the left half.: return image.count("kite", left_of=image)
      How many boats are on the right side of the picture?: return image.count("boat", right_of=image)
      How many legs does the stool have?: return round(number(image.ask(question)))
  grounding:
    definition: where in the picture a described thing is
    answers: [region]
    examples:
      Find the kettle.: return image.the("kettle")
      Point to the leftmost zebra.: 'return min(image.find("zebra"), key=lambda r: r.x)'
      Show the rightmost of the boats.: 'return max(image.find("boat"), key=lambda r: r.x)'
      Locate the largest pumpkin.: 'return max(image.find("pumpkin"), key=lambda r: r.area)'
      woman in a yellow raincoat: return best(image.find("person"), question)
      the spotted cow near the gate: return best(image.find("cow"), question)
      purple scarf: return best(image.find("person"), question)
      Find all the lanterns.: return image.find("lantern")
      Find the swan to the left of the pier.: return image.the("swan", left_of=image.the("pier"))
      Where is the trumpet?: return image.the("trumpet")
      Which kite is furthest to the right?: 'return max(image.find("kite"), key=lambda r: r.x)'
      Locate the canoe that is farthest left.: 'return min(image.find("canoe"), key=lambda r: r.x)'
      Where is the leftmost tent?: 'return min(image.find("tent"), key=lambda r: r.x)'
      Show me the smallest carrot.: 'return min(image.find("carrot"), key=lambda r: r.area)'
      Find the highest kite.: 'return min(image.find("kite"), key=lambda r: r.y)'
      Find the sailor with the red cap.: return best(image.find("person"), question)
      left horse: return best(image.find("horse"), question)
      kid on the right holding a drum: return best(image.find("person"), question)
      donut at the bottom: return best(image.find("donut"), question)
      a sheep that is grazing by itself: return best(image.find("sheep"), question)
      the one in the corner: return best(image.find("object"), question)
      striped sweater and boots: return best(image.find("person"), question)
  pairs:
    definition: a question or statement about several pictures together
    together: true
    examples:
      Does the second photo show more kites than the first?: return images[1].count("kite") > images[0].count("kite")
      Picture one contains more swans than picture two.: return images[0].count("swan") > images[1].count("swan")
      Are there fewer zebras in the first picture than in the second?: return images[0].count("zebra") < images[1].count("zebra")
      Every picture has a boat in it.: return all(r.exists("boat") for r in images)
      How many carrots are there in total?: return sum(r.count("carrot") for r in images)
      Is it snowing in any of them?: return any(r.check("Is it snowing?") for r in images)
      The left image shows exactly two drums.: return images[0].count("drum") == 2
      There are at least three tents in total.: return sum(r.count("tent") for r in images) >= 3
      Does the first photo have more anchors than the second one?: return images[0].count("anchor") > images[1].count("anchor")
      There are more oars in the second image than in the first.: return images[1].count("oar") > images[0].count("oar")
      The second picture has fewer sleds than the first.: return images[1].count("sled") < images[0].count("sled")
      How many of the pictures were taken indoors?: return len([r for r in images if r.check("Was this taken indoors?")])
      Is the frisbee the same color in both images?: return images[0].ask("What color is the frisbee?") == images[1].ask("What color is the frisbee?")
      Both images contain the same number of lanterns.: return images[0].count("lantern") == images[1].count("lantern")
      One of the images shows a sleeping goose.: return any(r.exists("sleeping goose") for r in images)
      The right image shows a tractor in a field.: return images[1].check("Is there a tractor in a field?")
      Which picture has more pumpkins, the first or the second?: return "first" if images[0].count("pumpkin") > images[1].count("pumpkin") else "second"
  depth:
    definition: which thing is nearer to the camera, or further from it
    examples:
      Is the kettle closer to the camera than the jug?: return image.the("kettle").depth() < image.the("jug").depth()
      Which is further away, the tent or the canoe?: return "tent" if image.the("tent").depth() > image.the("canoe").depth() else "canoe"
      Find the swan nearest to the camera.: 'return min(image.find("swan"), key=lambda r: r.depth())'
      Is the barn farther from the viewer than the tractor?: return image.the("barn").depth() > image.the("tractor").depth()
      What color is the most distant kite?: 'return max(image.find("kite"), key=lambda r: r.depth()).ask("What color is the kite?")'
      Which is nearer to the camera, the rake or the barrel?: return "rake" if image.the("rake").depth() < image.the("barrel").depth() else "barrel"
    questions:
      - Is the pier further from the camera than the boat?
      - Which one is closer to the viewer, the drum or the harp?
  text:
    definition: what is written somewhere in the picture
    answers: [yes or no, text, number]
    examples:
      What does the banner say?: return image.the("banner").read()
      Read the text.: return image.read()
      Is the word "exit" written anywhere?: return "exit" in image.read().lower()
      What number is printed on the ticket?: return image.the("ticket").read()
      What is written on the crate?: return image.the("crate").read()
      What does it say?: return image.read()
      Which words are on the poster?: return image.the("poster").read()
      What is the license plate number?: return image.the("license plate").read()
      Transcribe this page.: return image.read()
    questions:
      - What is the title of the book?
      - Does the label say "fragile"?
      - What text is in this picture?
  knowledge:
    definition: a fact about something in the picture that cannot be seen in it
    answers: [yes or no, text, number, option]
    examples:
      What does this animal eat?: 'return know(f"What does a {image.ask("What animal is this?")} eat?")'
      Which country does this dish come from?: 'return know(f"Which country does {image.ask("What dish is this?")} come from?")'
      What is the tool used for?: return image.ask(question)
      Who invented this instrument?: 'return know(f"Who invented the {image.ask("What instrument is this?")}?")'
      Why is the farmer wearing boots?: return image.ask(question)
      On which continent does this bird live?: 'return know(f"On which continent does the {image.ask("What bird is this?")} live?")'
      What vitamin is this fruit known for?: 'return know(f"What vitamin is the {image.ask("What fruit is this?")} known for?")'
    questions:
      - What is the purpose of the anchor?
      - In which century was this vehicle invented?
      - What is the young of this animal known as?
      - What will probably happen next?
      - What company usually builds such machines?
      - How many years can this animal live?
  editing:
    definition: a change to the picture, such as blurring, hiding or replacing something
    answers: [picture]
    examples:
      Blur all the faces.: return image.blur(image.find("face"))
      Blur the background behind the sailor.: return image.blur_background(image.the("sailor"))
      Keep only the kites in color.: return image.color_pop(image.find("kite"))
      Hide the faces with a winking emoji.: return image.cover(image.find("face"), fill="winking face")
      Replace the kettle with a teapot.: return image.replace(image.the("kettle"), "a teapot")
      Cover the banners in red.: return image.cover(image.find("banner"), fill="red")
      Blur everything except the goose.: return image.blur_background(image.the("goose"))
      Blur the background.: return image.blur_background(best(image.find("object"), "the main subject"))
      Blur everything except the swans.: return image.blur_background(image.find("swan"))
      Pixelate the license plates.: return image.blur(image.find("license plate"))
      Make everything but the canoe black and white.: return image.color_pop(image.the("canoe"))
      Anonymize this photo.: return image.blur(image.find("face"))
      Blur all the birds except the goose.: return image.blur([r for r in image.find("bird") if r not in image.find("goose")])
      Create a color pop of the tractor.: return image.color_pop(image.the("tractor"))
  tagging:
    definition: drawing labelled boxes on things in the picture
    answers: [picture]
    examples:
      Tag all the animals.: return image.tag(image.find("animal"))
      Label each kite with its color.: return image.tag(image.find("kite"), labels=[r.ask("What color is the kite?") for r in image.find("kite")])
      Draw a box around the trumpet.: return image.tag(image.the("trumpet"))
      Mark the largest pumpkin as "winner".: return image.tag(image.the("largest pumpkin"), labels="winner")
      Tag each dog with its breed.: return image.tag(image.find("dog"), labels=[r.choose(know_list("breeds of dog")) for r in image.find("dog")])
      Draw boxes around the drums.: return image.tag(image.find("drum"))
      Annotate every object.: return image.tag(image.find("object"))
      Outline the boats.: return image.tag(image.find("boat"))
