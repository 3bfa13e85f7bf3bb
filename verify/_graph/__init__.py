"""The state graph: searching it, handing it to networkx, and writing it out."""
