"""Accuracy, time and memory of the real command, beside its peers. Run `python -m benchmarks`."""
