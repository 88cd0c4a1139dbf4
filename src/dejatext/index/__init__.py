"""The library on disk: a catalogue, and the immutable segments that it names."""
