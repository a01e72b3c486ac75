"""Many imagined fights, measured."""
