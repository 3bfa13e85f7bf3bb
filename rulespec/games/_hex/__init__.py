from .spec import hex as hex
