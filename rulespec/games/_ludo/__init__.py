from .spec import ludo as ludo
