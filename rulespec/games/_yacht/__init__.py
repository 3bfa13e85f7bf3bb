from .spec import yacht as yacht
