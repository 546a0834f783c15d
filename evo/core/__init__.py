"""What every other package builds on: errors, array types, config sections and user modules."""
