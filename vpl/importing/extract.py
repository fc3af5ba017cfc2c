"""Takes the program out of whatever an LLM wraps around it."""

import re
import textwrap

_THOUGHTS = re.compile(r"\A.*</think(?:ing)?>", re.DOTALL)
_FENCED = re.compile(r"(?:```|~~~)(?:[\w+-]*[ \t]*\n)?(.*?)(?:```|~~~|\Z)", re.DOTALL)
_INLINE = re.compile(r"`(return\b[^`]*)`")
_STATEMENT = re.compile(
    r"\s*(return\b|param \w+ *=|\w+ *[-+]?=|(if|elif|else|for|while|def|try)\b.*:|import \w|images?[.\[])"
)


def extract_program(reply: str) -> str:
    reply = _THOUGHTS.sub("", reply.replace("\r\n", "\n"))
    blocks = [block for block in _FENCED.findall(reply) if block.strip()]
    # A reply that corrects itself, or quotes the faulty program first, has the one it means last.
    returning = [block for block in blocks if re.search(r"\breturn\b", block)]
    text = (
        returning[-1]
        if returning
        else _without_prose(reply) or "".join(blocks[:1]) or "".join(_INLINE.findall(reply)[-1:]) or reply
    )
    return textwrap.dedent(text).strip() + "\n"


def _without_prose(reply: str) -> str:
    lines = reply.split("\n")
    statements = [index for index, line in enumerate(lines) if _STATEMENT.match(line)]
    if not statements:
        return ""
    start, end = statements[0], statements[-1] + 1
    while start and lines[start - 1].lstrip().startswith("# "):
        start -= 1
    while end < len(lines) and lines[end].strip() and lines[end][0] in " \t)]}":
        end += 1
    return "\n".join(lines[start:end])
