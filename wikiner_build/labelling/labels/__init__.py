"""Gives mentions their types, and sentences their tags and verdicts."""
