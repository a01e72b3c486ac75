"""One real fight: every die on show, every command on record."""
