"""Intrinsic detection: passages whose style breaks from the rest of their document."""
