"""What the built-in games share: compiling, state, random streams, values and drawing."""
