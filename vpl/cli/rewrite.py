"""`vpl fmt` and `vpl import`"""

from argparse import Namespace

from vpl.cli import console, sources
from vpl.compiler.formatting import format_sources
from vpl.diagnostics import Source, printable
from vpl.errors import SetupError, VplError
from vpl.linting import import_program


def fmt(options: Namespace) -> int:
    code, texts = 0, {}
    for file in sources.files_named(options.paths):
        try:
            if file is not sources.STDIN and file.suffix.lower() != ".vpl":
                raise SetupError(f"{file} is not a .vpl file")
            texts[file] = sources.text_of(file)
        except VplError as error:
            console.complain(error)
            code = max(code, error.exit_code)
    results = format_sources([Source(text, sources.name_of(file)) for file, text in texts.items()])
    for (file, text), formatted in zip(texts.items(), results, strict=True):
        try:
            if isinstance(formatted, VplError):
                raise formatted
            if options.check and formatted != text:
                print(printable(f"would change {sources.name_of(file)}"))
                code = max(code, 1)
            elif not options.check and (formatted != text or file is sources.STDIN):
                sources.rewrite(file, formatted)
        except VplError as error:
            console.complain(error)
            code = max(code, error.exit_code)
    return code


def import_(options: Namespace) -> int:
    file = sources.STDIN if str(options.file) == "-" else options.file
    console.put(import_program(sources.text_of(file), sources.name_of(file)))
    return 0
