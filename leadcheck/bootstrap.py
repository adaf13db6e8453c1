"""Gives a checkout the packages it needs. Runs before any of them is installed."""

import os
import re
import subprocess
import sys
from importlib import metadata
from pathlib import Path
from typing import NoReturn

CHECKOUT = Path(__file__).resolve().parent.parent
_VENV = CHECKOUT / ".venv"
_PYTHON = _VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def _become(arguments: list[str]) -> NoReturn:
    if os.name == "nt":  # where exec would return to the shell at once
        sys.exit(subprocess.call(arguments))
    os.execv(arguments[0], arguments)


def _is_installed(requirements: Path) -> bool:
    try:
        # A package that only some systems have, marked with ";", is one that leadcheck can do without.
        for name in re.findall(r"(?m)^([\w-]+)[^;\n]*$", requirements.read_text()):
            metadata.distribution(name)
    except metadata.PackageNotFoundError:
        return False
    return True


def _install(requirements: Path) -> None:
    receipt = _VENV / f"installed-{'-'.join(requirements.relative_to(CHECKOUT).parts)}"
    if receipt.exists() and receipt.read_text() == requirements.read_text():
        return
    print(f"Installing {requirements.relative_to(CHECKOUT)} into .venv ...", file=sys.stderr, flush=True)
    if not _PYTHON.with_stem("pip").exists() and subprocess.call([sys.executable, "-m", "venv", _VENV]):
        sys.exit("Could not make a virtual environment. On Debian or Ubuntu, install python3-venv.")
    pip = [str(_PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "-r", requirements], stdout=sys.stderr):
        sys.exit("Could not install the packages. To install without a network, see docs/deployment.md.")
    receipt.write_text(requirements.read_text())


def enter_environment(arguments: list[str]) -> None:
    """Carry on in the user's own virtual environment if it is complete, or else in `.venv`."""
    needed = [CHECKOUT / "requirements.txt"]
    if arguments[1:2] == ["test"]:
        needed.append(CHECKOUT / "tests" / "requirements.txt")
    inside = Path(sys.prefix).resolve() == _VENV.resolve()
    if not inside and sys.prefix != sys.base_prefix and all(map(_is_installed, needed)):
        return
    if os.environ.get("DATABASE_URL", "").startswith("postgres"):
        needed.append(CHECKOUT / "leadcheck" / "requirements-postgresql.txt")
    for requirements in needed:
        _install(requirements)
    if not inside:
        _become([str(_PYTHON), *arguments])


def run_tests(arguments: list[str]) -> NoReturn:
    os.chdir(CHECKOUT)
    _become([sys.executable, "-m", "pytest", *arguments])
