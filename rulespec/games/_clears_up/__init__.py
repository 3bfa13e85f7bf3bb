from .spec import clears_up as clears_up
