"""Statistics of noisy scores."""
