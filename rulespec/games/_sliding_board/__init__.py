from .spec import sliding_board as sliding_board
