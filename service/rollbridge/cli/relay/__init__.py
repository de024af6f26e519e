"""`rollbridge relay`, which posts a table's rolls to Discord. docs/discord.md says what it promises."""
