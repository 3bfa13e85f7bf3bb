import json
from types import SimpleNamespace

import pytest

import verify
from rulespec import Trace

SEEDED = """(seed) => {
  Math.random = () => {
    seed = (seed + 0x9e3779b9) | 0;
    let bits = Math.imul(seed ^ (seed >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  };
}"""


class Screen(SimpleNamespace):
    """A game's page, as its players use it."""

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def begin(self, *who, seed=0):
        self.run("painting.prepare();")  # or Brython may start late, and use up seeded numbers
        if self.page.get_by_role("button", name="New game").is_enabled():
            self.press("New game")
        for seat, choice in enumerate(who):
            self.page.get_by_label(f"Seat {seat}").select_option(choice)
        self.page.evaluate(f"window.seed = {SEEDED}; window.seed({seed})")
        self.press("Start")

    def saved(self):
        with self.page.expect_download() as download:
            self.press("Save")
        path = self.folder / download.value.suggested_filename
        download.value.save_as(path)
        return path

    def trace(self):
        return Trace.load(self.saved(), game=self.game.about.spec)

    def text(self, selector="main"):
        return " ".join(self.page.locator(selector).inner_text().split())

    def run(self, body, **values):
        """A function's body, with these values and the page's modules by their names."""
        modules = ("rules", "facts", "match", "computer", "painting", "story")
        imports = "".join(f"const {name} = await import('{name}');" for name in modules)
        given = f"const {{ {', '.join(values)} }} = JSON.parse(json); const seed = {SEEDED};"
        return self.page.evaluate(
            f"async (json) => {{ {imports}{given}{body} }}", json.dumps(values)
        )


@pytest.fixture
def screen_of(visit, tmp_path):
    def open_page(game):
        made = verify.export(game, to="html", out=tmp_path / "game.html", overwrite=True)
        assert made.warnings == ()
        return Screen(page=visit(tmp_path / "game.html"), game=made.game, folder=tmp_path)

    return open_page
