from .spec import whats_where as whats_where
