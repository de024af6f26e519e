"""The checks of what a GM runs a game with: private sheets, calls and fights."""
