"""Which speaker has which name, from the words and the order of turns alone."""
