"""Organisers, who each do what the host does for tables of their own, and their walls."""
