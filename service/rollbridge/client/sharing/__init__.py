"""What can be done with a link that is not a seat's: an invite, a wall's link or a proof link."""
