"""What a table shows to people who have no seat: proof links and transcripts."""
