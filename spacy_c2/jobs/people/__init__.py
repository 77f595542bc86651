"""People across recordings. Their spellings are merged in one pass, and counted in a second."""
