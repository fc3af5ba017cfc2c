"""`vpl lint`"""

import json
from argparse import Namespace

from vpl.cli import console
from vpl.compiler.api import load
from vpl.compiler.signatures import parse_type
from vpl.diagnostics import CompileError
from vpl.errors import SetupError
from vpl.folders import find_files


def lint(options: Namespace) -> int:
    if options.expect:
        parse_type(options.expect)
    files = find_files(options.paths, {".vpl"})
    if not files:
        raise SetupError(f"there are no .vpl files in {', '.join(options.paths)}")
    code = errors = 0
    for file in files:
        try:
            load(file, expect=options.expect)
        except CompileError as error:
            code, errors = max(code, error.exit_code), errors + len(error.diagnostics)
            for found in error.diagnostics:
                print(json.dumps(error.source.to_json(found)) if options.json else error.source.render(found) + "\n")
        except SetupError as error:
            code, errors = error.exit_code, errors + 1
            console.complain(error)
    console.say(f"{errors or 'no'} error{'s' * (errors != 1)} in {len(files)} file{'s' * (len(files) != 1)}")
    return code
