"""What infoboxes teach: the values of slots, and events."""
