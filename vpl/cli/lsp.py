"""`vpl lsp`"""

from argparse import Namespace

from vpl.lsp.server import server


def lsp(_: Namespace) -> int:
    server.start_io()
    return 0
