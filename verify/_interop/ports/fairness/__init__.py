"""Whether a port deals, shuffles and rolls fairly when it is left to itself."""
