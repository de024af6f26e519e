"""Decisions about a fight: the rolls that start it, its order, and whose turn it is."""
