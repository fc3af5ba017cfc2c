"""`vpl models`"""

import shutil
from argparse import Namespace

from vpl import specs
from vpl.cli import console
from vpl.errors import SetupError
from vpl.folders import cache_folder
from vpl.runtime.models import store
from vpl.runtime.models.causal import causal_precision
from vpl.runtime.names import vocabulary
from vpl.session import Session


def models(options: Namespace) -> int:
    session = Session(device=options.device, cache=False)
    if options.names:
        print("\n".join(sorted(vocabulary(session.models.labels))))
        return 0
    if not set(options.roles) <= set(specs.models()) or (options.action == "remove" and not options.roles):
        raise SetupError(f"name one or more of the roles {', '.join(specs.models())}")
    for role, model in specs.models().items():
        if options.roles and role not in options.roles:
            continue
        precision = causal_precision(session.device) if role == "write" else session.device.precision
        folder = store.export_folder(model, precision)
        if options.action == "pull":
            store.fetch(model, precision)
        elif options.action == "remove" and folder.exists():
            shutil.rmtree(folder)
        state = f"ready, {precision}" if store.is_whole(folder) else "not yet exported"
        print(f"{role:7} {model.name:36} {model.licence:13} {model.megabytes:>5} MB  {state}")
    console.say(f"device: {session.device.name}; exports: {cache_folder() / 'models'}")
    return 0
