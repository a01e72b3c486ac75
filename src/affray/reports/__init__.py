"""Results and events as people read them."""
