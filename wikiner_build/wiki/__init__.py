"""From Wikimedia's servers to sentences and tokens."""
