"""The relay's exit statuses. The units in deploy/ and docs/discord.md give the same numbers."""

WRONG_ARGUMENTS = 2
LOG_UNSOUND = 4
WEBHOOK_UNUSABLE = 5
LINK_UNUSABLE = 6
ALREADY_RUNNING = 7
