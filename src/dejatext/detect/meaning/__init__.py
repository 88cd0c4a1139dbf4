"""Finding reuse by meaning: paraphrase and translation."""
