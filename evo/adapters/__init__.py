"""Finding a game, and playing chunks of it: as a function, a batch function or a program."""
