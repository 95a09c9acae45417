"""Chooses and tags the sentences that are exported or learnt from."""
