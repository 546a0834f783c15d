"""Work that joins a study to workers and a folder."""
