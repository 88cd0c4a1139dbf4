"""Vector models of texts, across languages too."""
