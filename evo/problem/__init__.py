"""What is being tuned, and the table of games. Nothing here plays a game or reads a file."""
