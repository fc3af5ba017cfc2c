"""Where vpl keeps its files, and how it finds the user's."""

import io
import os
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path

import platformdirs

from vpl.errors import SetupError


def _folder(variable: str, usual: Callable[..., Path]) -> Path:
    chosen = os.environ.get(variable)
    return Path(chosen).expanduser().absolute() if chosen else usual("vpl", appauthor=False)


def cache_folder() -> Path:
    """The folder for what can be rebuilt: exports and model results."""
    return _folder("VPL_CACHE_DIR", platformdirs.user_cache_path)


def data_folder() -> Path:
    """The folder for what cannot be rebuilt: the program library."""
    return _folder("VPL_DATA_DIR", platformdirs.user_data_path)


def config_folder() -> Path:
    return _folder("VPL_CONFIG_DIR", platformdirs.user_config_path)


def find_files(paths: Iterable[str | os.PathLike[str]], suffixes: Collection[str]) -> list[Path]:
    """Each named file, and under each named folder the visible files with one of the suffixes, sorted by path."""
    found: list[Path] = []
    for path in map(Path, paths):
        if path.is_dir():
            found += sorted(file for file in _visible_files(path) if file.suffix.lower() in suffixes)
        elif path.exists():
            found.append(path)
        else:
            raise SetupError(f"{path}: no such file or folder")
    return found


def _visible_files(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise SetupError(f"{error.filename}: {error.strerror}")

    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths = (Path(parent, name) for name in files if not name.startswith("."))
        # Reading a pipe or a device might never end. A dangling link stays, to be reported.
        yield from (path for path in paths if path.is_file() or not path.exists())


def read_text(path: Path) -> str:
    try:
        return decode_text(path.read_bytes(), path)
    except OSError as error:
        raise SetupError(f"{path}: {error.strerror}") from error


def decode_text(content: bytes, name: Path | str) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        raise SetupError(f"{name} is not UTF-8 text. Save it with the encoding UTF-8.") from error


def write_text(path: Path, text: str) -> None:
    """Replace the file whole or not at all. A link is followed, and permissions are kept."""
    import shutil
    import tempfile

    target = path.resolve()
    try:
        with tempfile.TemporaryDirectory(prefix=".vpl", dir=target.parent) as scratch:
            partial = Path(scratch, "new")
            partial.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")
            if target.exists():
                shutil.copymode(target, partial)
            partial.replace(target)
    except OSError as error:
        raise SetupError(f"cannot write {path}: {error.strerror}") from error
