"""Trackers that keep a claim, such as a score or a value of a sheet, until a later record opens its seal."""
