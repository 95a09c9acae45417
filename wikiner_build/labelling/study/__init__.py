"""Learns a language's tables from the start of its dump."""
