"""C2 as published."""
