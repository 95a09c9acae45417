"""Finds the mentions in parsed articles, and types them."""
