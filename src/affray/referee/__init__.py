"""One real fight, with every die on show."""
