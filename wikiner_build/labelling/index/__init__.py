"""The whole wiki's titles, redirects, aliases and links."""
