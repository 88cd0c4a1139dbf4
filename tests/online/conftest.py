from sealed_web import connect, other, sealed, searx, site  # noqa: F401
