"""C2 for any cast: the shipped model."""
