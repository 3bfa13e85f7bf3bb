from .spec import reversi as reversi
