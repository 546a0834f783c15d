"""A game's JSON, TOML or YAML data: naming its values, and changing them in place."""
