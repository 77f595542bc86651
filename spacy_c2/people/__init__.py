"""Casts, rosters, and names with their spellings."""
