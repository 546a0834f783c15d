"""The phases of a run, from the search to the result. A study knows no worker."""
