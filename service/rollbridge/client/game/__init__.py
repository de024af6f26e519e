"""Checks and words for what a GM runs a game with: private sheets, calls and fights. There is no I/O here."""
