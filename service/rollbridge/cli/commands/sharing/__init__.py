"""The commands that let others in: invites, organisers, walls and transcripts."""
