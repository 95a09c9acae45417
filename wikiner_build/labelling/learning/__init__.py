"""Linear models of names and pages, and what they know before they see a wiki."""
