"""The tutorial runs as written, outside the checkout. The git URL installs the last commit."""

import os
import re
import shlex
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.places import ROOT
from tests.transcripts import follow

TUTORIAL = ROOT / "docs" / "learn" / "tutorial.md"


def install(source, home):
    """Types the page's lines for Unix. Gives the folder and the environment that they leave."""
    lines = re.search(r"```sh\n(.*?)```", TUTORIAL.read_text(encoding="utf-8"), re.DOTALL)[1]
    script = lines.replace("SOURCE", shlex.quote(source)) + 'pwd; echo "$PATH"'
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    printed = subprocess.check_output(["sh", "-ec", script], cwd=home, env=environment, text=True)
    folder, path = printed.splitlines()[-2:]
    return Path(folder), {**environment, "PATH": path}


def try_out(source):
    with TemporaryDirectory() as home:
        began = time.monotonic()
        folder, environment = install(source, home)
        installed = time.monotonic()
        where = "python -c 'import rulespec; print(rulespec.__file__)'"
        found = subprocess.check_output(where, shell=True, cwd=folder, env=environment, text=True)
        assert Path(found).is_relative_to(folder), found
        follow(TUTORIAL, folder, environment)
        followed = time.monotonic()
        follow(TUTORIAL.with_name("exercises.md"), folder, environment)
    print(f"{source}: {installed - began:.0f} s to install, {followed - installed:.0f} s to follow")


if __name__ == "__main__":
    with TemporaryDirectory() as built:
        subprocess.run([sys.executable, "-m", "build", "--wheel", "-o", built, ROOT], check=True)
        try_out(str(next(Path(built).glob("*.whl"))))
    try_out(f"git+{ROOT.as_uri()}")
