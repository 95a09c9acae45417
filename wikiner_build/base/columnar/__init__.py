"""Arrays, string keys and hash tables for work on whole columns."""
