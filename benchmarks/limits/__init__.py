"""How well `auto` keeps to constraints and requirements, on games of known truth."""
