"""Every task that a contributor runs. `nox` alone runs those that need only Python."""

import nox

nox.options.sessions = ["lint", "types", "tests", "audit", "docs"]
nox.options.default_venv_backend = "uv|virtualenv"

PROJECT = nox.project.load_toml("pyproject.toml")
EXTRAS = ".[dask,openspiel,pettingzoo,sphinx]"


def group(*names):
    return nox.project.dependency_groups(PROJECT, *names)


@nox.session
def tests(session):
    """The tests that need only Python."""
    session.install("-e", ".[sphinx]", *group("tests"))
    session.run("pytest", "-q", "-n", "auto", "-m", "not system and not slow", *session.posargs)


@nox.session
def audit(session):
    """The audit of the four rulebook games finds what is known to be wrong with them."""
    session.install("-e", ".[sphinx]", *group("tests"))
    session.run("pytest", "-q", "-m", "slow", *session.posargs)


@nox.session
def generated(session):
    """Hold rulespec against brute force on generated specs: `-- 20000 --first 1000`."""
    session.install("-e", ".", *group("tests"))
    session.run("python", "-m", "tests.generated", *session.posargs)


@nox.session
def system(session):
    """The tests that need Chromium, node, tsc, Dask, OpenSpiel, PettingZoo or Storm."""
    session.install("-e", EXTRAS, *group("tests", "system"))
    session.run("pytest", "-q", "-n", "auto", "-m", "system and not pages", *session.posargs)


@nox.session
def pages(session):
    """Try exported pages at length in Chromium, with every shipped picture."""
    session.install("-e", ".", *group("tests", "system"))
    session.run(
        "pytest", "-q", "-m", "pages", "tests/test_verify/interop/exports", *session.posargs
    )


@nox.session
def javascript(session):
    """The module of every shipped game and reading conforms. Needs node and tsc."""
    session.install("-e", ".", *group("tests"))
    session.run("python", "-m", "tests.javascript", *session.posargs)


@nox.session
def lint(session):
    session.install("-e", ".", *group("lint"))
    session.run("ruff", "check", ".")
    session.run("ruff", "format", "--check", ".")
    session.run("lint-imports")


@nox.session
def types(session):
    session.install("-e", EXTRAS, *group("types"))
    session.run("mypy")


@nox.session
def docs(session):
    """Build the manual into docs/_build/html, and run its examples."""
    session.install("-e", EXTRAS, *group("docs"))
    for builder in ("html", "doctest"):
        session.run("sphinx-build", "-M", builder, "docs", "docs/_build", "-q", "-W")


@nox.session
def installed(session):
    """Follow the tutorial from an empty folder: once with a wheel, and once with a git URL."""
    session.install("build")
    session.run("python", "-m", "tests.installed")


@nox.session
def bench(session):
    """Run each peer beside rulespec and print the ratios. Needs spin, rumur and gcc."""
    session.install(EXTRAS, *group("system"))
    session.run("python", "tests/benchmarks/run.py", *session.posargs)
