"""Taggers, and the features that they can be given."""
