"""How results show themselves in a notebook."""


class Displayed:
    """A result that a notebook shows as pictures and tables. It needs a `to_json()`."""

    def _repr_html_(self) -> str:
        from verify._pages.results import display  # start-up counts

        return display(self)
