from .spec import crazy_eights as crazy_eights
