"""Formats that are text with markup. Each module is imported only when its format is met."""
