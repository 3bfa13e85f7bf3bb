project = "rulespec"
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.doctest"]
exclude_patterns = ["_build", "examples"]
html_theme = "furo"
html_title = "rulespec"
default_role = "literal"
myst_heading_anchors = 3
autodoc_member_order = "bysource"
