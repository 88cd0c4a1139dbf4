"""Published detectors, as baselines."""
