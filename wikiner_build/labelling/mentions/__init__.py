"""Finds mentions, and the entities that they refer to."""
