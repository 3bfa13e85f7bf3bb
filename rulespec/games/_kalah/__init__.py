from .spec import kalah as kalah
