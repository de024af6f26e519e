"""Verifiable dice for virtual tabletops. Programs start with `rollbridge.client`."""

__version__ = "0.4.0"
