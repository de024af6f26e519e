"""The calls of a `Seat`, with one mixin for each topic."""
