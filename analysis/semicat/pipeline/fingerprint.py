"""Digests of the code that a step depends on, so that editing it reruns the steps that use it."""

import hashlib
import os
import re
from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path

from semicat.files import sha256
from semicat.resources import PACKAGE

LIBRARIES = ("numpy", "scipy", "pandas", "numba", "matplotlib", "pydantic")
_IMPORT = re.compile(r"^\s*(?:from (semicat[\w.]*) import (\([^)]*\)|.*)|import (semicat[\w.]*))", re.M)
_ANY_IN_FOLDER = re.compile(r'import_module\(f"semicat\.(\w+)\.\{')
"""An import by a name that is known only at run time, as of the learners."""


@cache
def _source(module: str) -> Path | None:
    base = PACKAGE.joinpath(*module.split(".")[1:])
    return next((p for p in (base / "__init__.py", base.with_suffix(".py")) if p.is_file()), None)


@cache
def direct_imports(path: Path) -> frozenset[Path]:
    code = path.read_text(encoding="utf-8")

    def names() -> Iterator[str]:
        for folder in _ANY_IN_FOLDER.findall(code):
            yield from (f"semicat.{folder}.{file.stem}" for file in (PACKAGE / folder).glob("*.py"))
        for package, members, module in _IMPORT.findall(code):
            yield package or module
            yield from (f"{package}.{member}" for member in re.findall(r"\w+", members))

    return frozenset(source for name in names() if (source := _source(name)))


def sources(*modules: str) -> set[Path]:
    """The files of `modules` and of every semicat module that they import, at any depth."""
    found: set[Path] = set()
    waiting = [source for module in modules if (source := _source(module))]
    while waiting:
        path = waiting.pop()
        if path not in found:
            found.add(path)
            waiting.extend(direct_imports(path))
    return found


@cache
def library_versions() -> dict[str, str]:
    return {name: version(name) for name in LIBRARIES}


@cache
def fingerprint(*modules: str) -> str:
    """Changes when the code of `modules`, a template beside it or a library's version does."""
    code = sources(*modules)
    templates = {t for folder in {path.parent for path in code} for t in folder.glob("templates/*")}
    digest = hashlib.sha256(repr(library_versions()).encode())
    for path in sorted(code | templates):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def named_files(settings: object) -> dict[str, str]:
    """The checksum of each file, such as a user's learner, that a key `file` names anywhere in `settings`."""
    found = {}
    if isinstance(settings, dict):
        name = file.strip() if isinstance(file := settings.get("file"), str) else ""
        if os.path.isfile(name) and os.access(name, os.R_OK):  # noqa: PTH113 (Path raises on a long name)
            found[name] = sha256(Path(name))
        settings = list(settings.values())
    for part in settings if isinstance(settings, list) else ():
        found |= named_files(part)
    return found
