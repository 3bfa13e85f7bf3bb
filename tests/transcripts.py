"""Following a page of the manual as its reader would.

A command must print what the page shows. It must exit with 0, unless the page follows it with
`$ echo $?` and another code. Python whose caption is a file's name is typed into that file.
"""

import os
import re
import subprocess
import sys

BLOCK = re.compile(r"^```console\n(.*?)^```$", re.MULTILINE | re.DOTALL)
EXIT_CODE = re.compile(r"^\$ echo \$\?\n(\d+)\n", re.MULTILINE)
TYPED = re.compile(r"^```{code-block} python\n:caption: (\S+\.py)\n\n(.*?)^```$", BLOCK.flags)


def transcript(page):
    """Each command on a page, with the output and the exit code shown under it."""
    for block in BLOCK.findall(page.read_text(encoding="utf-8")):
        for example in re.split(r"^\$ (?!echo \$\?$)", block, flags=re.MULTILINE)[1:]:
            command, _, rest = example.replace("\\\n", " ").partition("\n")
            code = EXIT_CODE.search(rest)
            yield command, EXIT_CODE.sub("", rest), int(code[1]) if code else 0


def matches(shown, printed):
    """`...` stands for any text, or on a line of its own for any lines."""
    pattern = "".join(
        r"(?:.*\n)*?"
        if line.strip() == "..."
        else ".*".join(map(re.escape, line.split("..."))) + "\n"
        for line in map(str.rstrip, shown.strip("\n").splitlines())
    )
    lines = "".join(line.rstrip() + "\n" for line in printed.strip("\n").splitlines())
    return re.fullmatch(pattern, lines) is not None


def follow(page, folder, environment=None):
    """By default, `rulespec` is the one that is under test."""
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    environment = environment or {**os.environ, "PATH": path}
    for name, text in TYPED.findall(page.read_text(encoding="utf-8")):
        (folder / name).write_text(text, encoding="utf-8")
    for command, shown, code in transcript(page):
        run = subprocess.run(
            command,
            shell=True,
            cwd=folder,
            env={**environment, "PYTHONUTF8": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
        )
        printed = run.stdout or run.stderr
        assert "Traceback" not in run.stderr, f"$ {command}\n{run.stderr}"
        if shown.strip():
            assert matches(shown, printed), f"$ {command}\n{printed}"
        assert run.returncode == code, f"$ {command}\nexits with {run.returncode}\n{run.stderr}"
