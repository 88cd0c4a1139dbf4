"""Near-duplicate documents: candidates by fingerprint, each verified exactly."""
