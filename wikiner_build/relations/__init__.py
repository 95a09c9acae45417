"""Relation extraction from a finished corpus. `docs/reference/relations.md` is the manual."""
