"""The decisions about an earlier record: revealing or unsealing it, keeping its dice, and applying its effects."""
