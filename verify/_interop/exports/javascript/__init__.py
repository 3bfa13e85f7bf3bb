"""A game as one ES module, written the way that its spec is.

| Files | Job |
| --- | --- |
| `recording`, `vocabulary` | Run the spec again, and see which words and names its author used |
| `layout`, `places` | The position as an object |
| `translation`, `expressions`, `effects`, `core` | Say each move as a tree of `terms` |
| `rolling`, `explaining`, `helpers`, `tidying` | Roll the moves up into functions and loops |
| `rules`, `position`, `game` | Do that for all of a game |
| `module`, `declarations`, `printing`, `constants`, `text` | Write it out |
| `toolbox.js`, `engine.js`, `port.js`, `interface.d.mts` | What is the same for every game |
"""

from .module import to_javascript, with_declarations

__all__ = ["to_javascript", "with_declarations"]
