"""Review: how the writer presented each passage, and who else holds it."""
