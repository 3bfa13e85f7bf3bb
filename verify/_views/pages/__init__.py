"""Results as HTML, for the report, for notebooks and for Sphinx."""
