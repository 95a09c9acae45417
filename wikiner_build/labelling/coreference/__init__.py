"""Finds the names, noun phrases and pronouns that refer to an article's subject."""
