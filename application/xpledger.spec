# PyInstaller's recipe for the one-folder application, which `make app` builds into dist/xpledger.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

here = Path(SPECPATH)
sources = [str(here.parent / name) for name in ("ledger", "cli", "web")]
sys.path[:0] = sources

# These import their own modules by name, or from compiled code, where PyInstaller cannot see it.
whole = ("xpledger", "xpledger_cli", "xpledger_web", "chardet")
modules = [name for package in whole for name in collect_submodules(package, on_error="raise")]
data = [file for package in whole for file in collect_data_files(package)]

found = Analysis(
    [str(here / "entry.py")],
    pathex=sources,
    hiddenimports=[*modules, "eventsourcing.popo"],
    datas=[*data, *copy_metadata("xpledger")],
    # Libraries can use these if they are installed, and xpledger has no need of that.
    excludes=["PIL", "hypothesis", "mypy", "numpy", "pydoc", "pytest", "setuptools", "tkinter"],
)
program = EXE(PYZ(found.pure), found.scripts, name="xpledger", exclude_binaries=True, upx=False)
COLLECT(program, found.binaries, found.datas, name="xpledger", upx=False)
