"""The search for the least change, which follows a linear model of each metric."""
