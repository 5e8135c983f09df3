"""Importing this moves the running script to Python 3.11 or later, or says that there is none.

It must parse on any Python 3.
"""

import shutil
import subprocess
import sys

OLDEST = (3, 11)

if sys.version_info < OLDEST:
    for minor in range(OLDEST[1], 20):
        python = shutil.which("python3." + str(minor))
        if python and subprocess.call([python, "-c", ""], stderr=subprocess.DEVNULL) == 0:
            sys.exit(subprocess.call([python, *sys.argv]))
    sys.exit(
        "newsdial needs Python 3.11 or later, and this is Python " + sys.version.split()[0] + ". "
        "Install a newer one from python.org or with your package manager, and run this again."
    )
