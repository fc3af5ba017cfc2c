title: Helpers
about: >-
  But for `missing`, these mean what they mean in Python. `T` is any type, `Ordered` a number, a str or a list of those, `Number` an int
  or a float, `Printable` anything with no Region in it, and `Key` a `lambda`.
operations:
  len:
    signatures: ["len(items: list[T] | str, /) -> int"]
    short: how many items or characters
    examples: ['return len(images)']
    total: true
  sum:
    signatures:
      - "sum(items: list[int | bool], /, start: int = 0) -> int"
      - "sum(items: list[float], /, start: float = 0) -> float"
    short: the total, with True as 1
    examples: ['return sum(picture.count("cat") for picture in images)']
  min:
    signatures:
      - "min(items: list[Ordered], /, *, default: Ordered = ...) -> Ordered"
      - "min(a: Ordered, b: Ordered, /, *more: Ordered) -> Ordered"
      - "min(a: T, b: T, /, *more: T, key: Key) -> T"
      - "min(items: list[T], /, *, key: Key, default: T = ...) -> T"
    short: the least item
    examples: ['return min(image.find("dog"), key=lambda dog: dog.area)']
  max:
    signatures:
      - "max(items: list[Ordered], /, *, default: Ordered = ...) -> Ordered"
      - "max(a: Ordered, b: Ordered, /, *more: Ordered) -> Ordered"
      - "max(a: T, b: T, /, *more: T, key: Key) -> T"
      - "max(items: list[T], /, *, key: Key, default: T = ...) -> T"
    short: the greatest item
    examples: ['return max(image.find("dog"), key=lambda dog: dog.area)']
  sorted:
    signatures:
      - "sorted(items: list[Ordered], /, *, reverse: bool = False) -> list[Ordered]"
      - "sorted(items: list[T], /, *, key: Key, reverse: bool = False) -> list[T]"
    short: the items in order
    examples: ['return sorted(image.find("car"), key=lambda car: car.x)']
    total: true
  reversed:
    signatures: ["reversed(items: list[T], /) -> list[T]"]
    short: the items, last first
    examples: ['return reversed(images)']
    total: true
  any:
    signatures: ["any(items: list[bool | list[T]], /) -> bool"]
    short: whether one holds
    examples: ['return any(car.looks("red") for car in image.find("car"))']
    total: true
  all:
    signatures: ["all(items: list[bool | list[T]], /) -> bool"]
    short: whether every one holds
    examples: ['return all(picture.exists("dog") for picture in images)']
    total: true
  abs:
    signatures: ["abs(value: Number, /) -> Number"]
    short: the value without its sign
    examples: ['return abs(image.count("fork") - image.count("knife"))']
    total: true
  round:
    signatures:
      - "round(number: float) -> int"
      - "round(number: Number, ndigits: int) -> Number"
    short: the nearest, with ties to even
    examples: ['return round(image.width / image.height, 2)']
  range:
    signatures:
      - "range(stop: int, /) -> list[int]"
      - "range(start: int, stop: int, step: int = 1, /) -> list[int]"
    short: whole numbers up to, and without, the stop
    examples: ['return [images[i].count("cat") for i in range(2)]']
  str:
    signatures: ["str(value: Printable, /) -> str"]
    short: as text
    examples: ['return str(image.count("cat"))']
  int:
    signatures: ["int(value: float | bool | str, /) -> int"]
    short: as a whole number
    examples: ['return int(image.ask("How many windows are there?"))']
  float:
    signatures: ["float(value: float | bool | str, /) -> float"]
    short: as a number
    examples: ['return float("0.5")']
  bool:
    signatures: ["bool(value: bool | float | list[T], /) -> bool"]
    short: whether it is not zero or empty
    examples: ['return bool(image.find("cat"))']
    total: true
  list:
    signatures: ["list(items: list[T], /) -> list[T]"]
    short: the same items
    examples: ['return list(range(3))']
    total: true
  missing:
    signatures: ["missing(reason: str, /) -> Nothing"]
    short: ends the run as `not_found`, with that reason
    examples: ['return image.the("dog") if image.check("Is it daytime?") else missing("it is too dark")']
  list.count:
    signatures: ["count(item: T, /) -> int"]
    short: how many items equal it
    examples: ['return [r.label for r in image.find("animal")].count("dog")']
    total: true
  list.index:
    signatures: ["index(item: T, /) -> int"]
    short: the position of the first item that equals it
    examples: ['return [r.label for r in image.find("animal")].index("dog")']
  str.lower:
    signatures: ["lower() -> str"]
    short: in lower case
    examples: ['return image.caption().lower()']
    total: true
  str.upper:
    signatures: ["upper() -> str"]
    short: in upper case
    examples: ['return image.caption().upper()']
    total: true
  str.title:
    signatures: ["title() -> str"]
    short: with each word capitalised
    examples: ['return image.caption().title()']
    total: true
  str.capitalize:
    signatures: ["capitalize() -> str"]
    short: with the first letter capitalised
    examples: ['return image.caption().capitalize()']
    total: true
  str.strip:
    signatures: ["strip(characters: str = ..., /) -> str"]
    short: without spaces, or those characters, at either end
    examples: ['return image.caption().strip()']
    total: true
  str.lstrip:
    signatures: ["lstrip(characters: str = ..., /) -> str"]
    short: stripped at the start
    examples: ['return image.caption().lstrip()']
    total: true
  str.rstrip:
    signatures: ["rstrip(characters: str = ..., /) -> str"]
    short: stripped at the end
    examples: ['return image.caption().rstrip(".")']
    total: true
  str.removeprefix:
    signatures: ["removeprefix(prefix: str, /) -> str"]
    short: without that start
    examples: ['return image.caption().removeprefix("a ")']
    total: true
  str.removesuffix:
    signatures: ["removesuffix(suffix: str, /) -> str"]
    short: without that end
    examples: ['return image.caption().removesuffix("s")']
    total: true
  str.startswith:
    signatures: ["startswith(prefix: str | list[str], /) -> bool"]
    short: whether it starts so
    examples: ['return image.caption().startswith("red")']
    total: true
  str.endswith:
    signatures: ["endswith(suffix: str | list[str], /) -> bool"]
    short: whether it ends so
    examples: ['return image.caption().endswith("s")']
    total: true
  str.isdigit:
    signatures: ["isdigit() -> bool"]
    short: whether it is all digits
    examples: ['return image.caption().isdigit()']
    total: true
  str.isalpha:
    signatures: ["isalpha() -> bool"]
    short: whether it is all letters
    examples: ['return image.caption().isalpha()']
    total: true
  str.count:
    signatures: ["count(part: str, /) -> int"]
    short: how often the part occurs
    examples: ['return image.caption().count(" ")']
    total: true
  str.find:
    signatures: ["find(part: str, /) -> int"]
    short: where the part first occurs, or -1
    examples: ['return image.caption().find(" ")']
    total: true
  str.replace:
    signatures: ["replace(old: str, new: str, count: int = -1, /) -> str"]
    short: with one part put for another
    examples: ['return image.caption().replace(" ", "_")']
  str.split:
    signatures: ["split(sep: str = ..., maxsplit: int = -1) -> list[str]"]
    short: its words, or the parts between separators
    examples: ['return image.caption().split()']
  str.join:
    signatures: ["join(parts: list[str], /) -> str"]
    short: the parts with this between them
    examples: ['return ", ".join(r.label for r in image.find("animal"))']
