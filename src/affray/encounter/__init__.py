"""Users' files, read and checked into an Encounter. Opening one never runs code from it."""
