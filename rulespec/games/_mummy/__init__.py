from .spec import mummy as mummy
