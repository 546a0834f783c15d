"""A game's JSON, TOML, YAML or SPSA data: naming its values, and changing them in place."""
