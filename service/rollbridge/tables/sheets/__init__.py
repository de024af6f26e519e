"""Decisions about character sheets, public and private. The table's system sets their rules."""
