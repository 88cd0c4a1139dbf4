"""Finding reuse: retrieve candidate regions, align them, choose the best source."""
