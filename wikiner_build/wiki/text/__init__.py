"""Prose becomes sentences and tokens, a shard at a time."""
