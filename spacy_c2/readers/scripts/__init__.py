"""Plays and screenplays."""
