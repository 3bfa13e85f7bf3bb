from .spec import gizeh as gizeh
