"""Transcripts and chats that are laid out for people to read."""
