"""Runs the real program for tests of real clients."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ESKER = Path(os.environ.get("ESKER", ROOT / "build/release/bin/esker")).resolve()


def temp_folder(test):
    """An empty folder that goes when the test ends."""
    return Path(test.enterContext(tempfile.TemporaryDirectory()))


def esker(folder, *arguments):
    """The report of a command that must succeed."""
    done = subprocess.run([ESKER, *map(str, arguments), "--json"], cwd=folder, stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout)
