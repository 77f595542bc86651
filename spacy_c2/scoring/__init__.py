"""Metrics, scorers and the rule baseline."""
