"""Learns features for any tagger from a build: LS vectors, the GhAWi encoder and a lexicon."""
