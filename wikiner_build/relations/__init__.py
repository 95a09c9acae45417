"""Relation extraction from a finished corpus. `docs/relations.md` is the manual."""
