"""A spec's picture in a browser: its own Python, packed into a script that Brython runs."""
