"""The shipped weights and their loading."""
