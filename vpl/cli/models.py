"""`vpl models`"""

import shutil
from argparse import Namespace

from vpl.cli import console
from vpl.diagnostics import printable_lines
from vpl.errors import SetupError
from vpl.folders import cache_folder
from vpl.runtime.models import hub, store
from vpl.runtime.models.registry import OnnxModels
from vpl.runtime.names import vocabulary
from vpl.session import Session
from vpl.specs import Role


def models(options: Namespace) -> int:
    session = Session(device=options.device, cache=False, settings=options.settings)
    stock = session.store
    if options.names:
        print(printable_lines("\n".join(sorted(vocabulary(stock.labels)))))
        return 0
    if not set(options.roles) <= set(stock.lineup) or (options.action == "remove" and not options.roles):
        raise SetupError(f"name one or more of the roles {', '.join(stock.lineup)}")
    code = 0
    for role in [role for role in stock.lineup if role in options.roles or not options.roles]:
        if options.action == "pull" and (options.roles or role != "inpaint"):
            try:
                stock.pull(role)
            except SetupError as error:
                console.complain(error)
                code = error.exit_code
        elif options.action == "remove" and (folder := stock.export_folder(role)) and folder.exists():
            shutil.rmtree(folder)
        model = stock.record(role)
        size = f"{model.megabytes} MB" if model.megabytes else ""
        print(printable_lines(f"{role:8} {model.name:50} {model.licence:13} {size:>7}  {_state(stock, role)}"))
    console.say(f"device: {session.device.name}; exports: {cache_folder() / 'models'}")
    return code


def _state(stock: OnnxModels, role: Role) -> str:
    model, folder = stock.record(role), stock.export_folder(role)
    if folder is None:
        return "ready" if model.revision == "installed" else "loaded when used"
    state = (
        "ready" if store.is_whole(folder) else "refused by the hub" if hub.was_refused(model) else "not yet exported"
    )
    return (
        state if model == stock.lineup[role] else f"{state}; in place of {stock.lineup[role].name}, which was refused"
    )
