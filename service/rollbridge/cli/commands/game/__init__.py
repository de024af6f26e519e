"""The commands with which a GM runs a game: calls, their answers, fights and changes to sheets."""
