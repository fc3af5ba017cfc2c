"""Seeded random programs. They are mostly well typed, so that many get past the checker."""

# The forms of an expression of each type, between bars.
_SHARED = {
    "int": "0|1|2|7|-3|{int} + {int}|{int} - {int}|{int} * {int}|{int} // {int}|{int} % {int}|{int} ** 2"
    "|-{int}|len({ints})|len({str})|sum({ints})|abs({int})|round({float})|int({float})|int({str})"
    "|{ints}[{int}]|min({ints})|max({int}, {int})|{bool} + {bool}"
    "|max({ints}, key=lambda i: -i, default=4)|min({int}, {int}, key=abs)|{int} if {bool} else {int}"
    "|{ints}.count({int})|{ints}.index({int})|{str}.find({str})|sum(i > 1 for i in {ints})"
    "|{{'a': {int}, 'b': {str}}}['a']|n",
    "float": "0.5|-2.25|1e3|{int} / {int}|{float} * {int}|{float} + {float}|{float} % {float}|{int} ** -1"
    "|round({float}, 1)|float({int})|max({float}, {int})",
    "str": "'cat'|''|'12'|' A b '|'a\\tb'|{str} + {str}|{str} * 2|{str}.upper()|{str}.strip()|{str}[{int}]"
    "|{str}[::-1]|str({ints})|str({float})|f'{{n}} {{n / 3:.2f}} {{{{'|{str}.replace({str}, {str})"
    "|{str}.join({strs})|max({strs}, key=len)|{str} if {ints} else {str}",
    "bool": "True|False|{int} < {float}|{int} <= {int} < {int}|{str} == {str}|{str} > {str}|not {bool}"
    "|not {ints}|{bool} and {bool}|{bool} or {bool}|{bool} and {bool} and {bool}|{int} in {ints}"
    "|{str} not in {str}|{int} in (1, 2)|any(i > {int} for i in {ints})"
    "|all([i // {int} > 0 for i in {ints}])|{str}.startswith(('c', '1'))|{ints} < {ints}",
    "ints": "[1, 2, 3]|[]|[3, 0, -3]|[{int}, {int}]|{ints} + {ints}|{ints}[{int}:]|{ints}[:{int}:{int}]"
    "|sorted({ints}, reverse={bool})|sorted({ints}, key=lambda i: i % 3)"
    "|[i * {int} for i in {ints} if {bool}]|[i + j for i in {ints} for j in {ints} if i != j]"
    "|list(range({int} % 5))|{ints} or {ints}|list(reversed({ints}))",
    "strs": "['a', 'bb']|{str}.split()|{str}.split({str})|[{str}]|[c for c in {str}]",
}
_VISUAL = {
    "int": "{region}.count({name})|len({regions})|int({region}.ask('How many?'))",
    "float": "{region}.x|{region}.area|distance({region}, {region})",
    "str": "{region}.ask('What?')|{region}.label|{region}.choose({strs})|{region}.caption()"
    "|{region}.pick('Which?', {strs})",
    "bool": "{region}.exists({name})|{region}.check('Is it?')|image.check('So?')|image.looks('wet')"
    "|{region}.looks('red')|{region}.on({region})|any(r.looks('old') and {bool} for r in {regions})"
    "|all(r.check('Yes?') or 1 / (r.left - 120) > 0 for r in {regions})|image.check('Why?') and {bool}"
    "|image.looks('dry') or {bool}",
    "region": "image|image|{region}.the({name})|{regions}[{int}]|max({regions}, key=lambda r: r.area)"
    "|best({regions}, 'a hat')|{region}.side('left')|image.crop({int}, 0, 150, {float})",
    "regions": "image.find('person')|{region}.find({name})|image.find({name}, left_of={region})"
    "|[r for r in {regions} if r.looks('red') and {bool}]",
    "name": "'person'|'cars'|'dog'|'red car'|'woman'",
}


class Programs:
    def __init__(self, random, visual=False, slips=0.0):
        """`slips` is the chance that an expression has an arbitrary type in place of the one that its place needs."""
        self.random, self.slips = random, slips
        self.forms = {kind: forms.split("|") for kind, forms in _SHARED.items()}
        for kind, forms in _VISUAL.items() if visual else ():
            self.forms[kind] = self.forms.get(kind, []) + forms.split("|") * 3

    def expression(self, kind=None, depth=3):
        if kind is None or self.random.random() < self.slips:
            kind = self.random.choice(list(self.forms))
        forms = self.forms[kind]
        form = self.random.choice(forms if depth else [form for form in forms if "{" not in form])
        programs = self

        class Parts(dict):
            def __missing__(self, kind):
                part = programs.expression(kind, depth - 1)
                return part if kind == "name" else f"({part})"

        return form.format_map(Parts())

    def program(self):
        kind = self.random.choice(list(self.forms))
        return "\n".join(["n = 5", *self._block(kind, 2, False), f"return {self.expression(kind)}"])

    def _block(self, kind, depth, in_loop):
        for _ in range(self.random.randint(1, 2)):
            shape = self.random.choice(["if", "else", "for", "bind"] if depth else ["bind", "return"])
            if shape == "return" or (shape == "bind" and in_loop):
                yield f"if {self.expression('bool', 2)}: return {self.expression(kind, 2)}"
            elif shape == "bind":
                yield f"n = {self.expression('int', 2)}"
            else:
                headers = {
                    "if": [f"if {self.expression('bool', 2)}:"],
                    "else": [f"if {self.expression('bool', 2)}:", f"elif {self.expression('ints', 1)}:", "else:"],
                    "for": [f"for k in {self.expression('ints', 2)}:"],
                }
                for header in headers[shape]:
                    yield header
                    yield from (f"    {line}" for line in self._block(kind, depth - 1, in_loop or shape == "for"))
