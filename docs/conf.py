project = "rulespec"
extensions = [
    "myst_parser",
    "sphinx.ext.autodoc",
    "sphinx.ext.doctest",
    "sphinx_click",
    "verify.sphinx",
]
exclude_patterns = ["_build"]
html_theme = "furo"
html_title = "rulespec"
html_static_path = ["_static"]
html_css_files = ["manual.css"]
html_show_copyright = False
default_role = "literal"
myst_enable_extensions = ["colon_fence"]
myst_heading_anchors = 3
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
python_use_unqualified_type_names = True
python_maximum_signature_line_length = 90
