"""`compare --ignore-names`: whether two specs are one game, whatever they call things."""
