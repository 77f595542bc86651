"""Span ranking that reuses eliminated spans."""
