"""The store that keeps tables in PostgreSQL."""
