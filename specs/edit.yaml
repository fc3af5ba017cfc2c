title: Edit
about: >-
  An edit is called on `image` or on an earlier edit, and gives the whole picture at its full resolution, as an Image.
  It changes the outline of a region that has been through `segment`, and the box of any other. An empty list changes
  nothing.
operations:
  Region.segment:
    signatures: ["segment() -> Region"]
    short: the same object, with its outline
    long: >-
      The main object in the region, with the outline that edits follow. The box stays the same.
    examples: ['return image.cover(image.the("cup").segment(), "black")']
    question_types: [editing]
    known_as: [SEG]
    role: segment
  Image.blur:
    signatures: ["blur(regions: Region | list[Region]) -> Image"]
    short: blurs them
    long: >-
      Each region is reduced to six cells on its longer side and smoothed, so no detail is left to recover.
    examples: ['return image.blur(image.find("face"))']
    question_types: [editing]
    known_as: [pixelate]
  Image.blur_background:
    signatures: ["blur_background(regions: Region | list[Region]) -> Image"]
    short: blurs all but them
    long: >-
      It segments the regions itself.
    examples: ['return image.blur_background(image.the("person"))']
    question_types: [editing]
    known_as: [BGBLUR]
    role: segment
  Image.color_pop:
    signatures: ["color_pop(regions: Region | list[Region]) -> Image"]
    short: turns all but them grey
    long: >-
      It segments the regions itself.
    examples: ['return image.color_pop(image.the("cup"))']
    question_types: [editing]
    known_as: [COLORPOP]
    role: segment
  Image.cover:
    signatures: ['cover(regions: Region | list[Region], fill: str = "black") -> Image']
    short: hides them under a color or an emoji
    long: >-
      `fill` is a CSS color, an emoji, or an emoji's Unicode name such as "winking face". An emoji needs the system's
      emoji font, and is drawn over a blur of the region.
    examples: ['return image.cover(image.find("face"), "winking face")']
    question_types: [editing]
    known_as: [EMOJI, hide]
  Image.tag:
    signatures: ["tag(regions: Region | list[Region], labels: str | list[str] = ...) -> Image"]
    short: draws a labelled box around each
    long: >-
      With one label for all, one for each, or by default the regions' own.
    examples: ['return image.tag(image.find("animal"))']
    question_types: [tagging]
    known_as: [TAG, annotate]
  Image.replace:
    signatures: ["replace(regions: Region | list[Region], description: str) -> Image"]
    short: paints something else in their place
    long: >-
      It needs vpl's `inpaint` extra. The same picture and text give the same result.
    examples: ['return image.replace(image.the("cup"), "a teapot")']
    question_types: [editing]
    known_as: [REPLACE, inpaint]
    role: inpaint
