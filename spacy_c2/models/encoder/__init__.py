"""Hugging Face encoders, through spacy-transformers, with its silent failures guarded."""
