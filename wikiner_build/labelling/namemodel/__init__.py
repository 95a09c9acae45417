"""A light model that types a name from its words, its target's title and its context."""
