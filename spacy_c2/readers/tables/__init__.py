"""Rows of speech, in CSV or in JSON."""
