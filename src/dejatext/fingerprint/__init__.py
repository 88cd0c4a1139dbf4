"""The keys by which texts find each other."""
