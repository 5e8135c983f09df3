"""Importing this moves the running script to the Python that .python-version names, or says how to get it.

A later one will not do, because onnxruntime has no build for it yet. This must parse on any Python 3.
"""

import shutil
import subprocess
import sys
from pathlib import Path

WANTED = (Path(__file__).resolve().parent.parent / ".python-version").read_text().strip()
_RUNNING = ".".join(map(str, sys.version_info[:2]))

if _RUNNING != WANTED:
    for name, *options in (["python" + WANTED], ["py", "-" + WANTED]):  # the second is the launcher on Windows
        python = shutil.which(name)
        if python and subprocess.call([python, *options, "-c", ""], stderr=subprocess.DEVNULL) == 0:
            sys.exit(subprocess.call([python, *options, *sys.argv]))
    sys.exit(
        "newsdial needs Python " + WANTED + ", and this is Python " + _RUNNING + ". "
        "Install it beside this one, from python.org or with your package manager, and run this again."
    )
