"""Documents, spans and words."""
