"""Running work on every core, and telling how far it is."""
