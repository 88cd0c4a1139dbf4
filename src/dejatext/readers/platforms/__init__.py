"""The exports of course platforms: what their names say, and which of their files are no essays."""
