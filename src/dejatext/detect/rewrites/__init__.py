"""Finding rewrites: passages that keep a source's content, and little of its wording."""
