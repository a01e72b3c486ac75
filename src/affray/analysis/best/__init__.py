"""Best play: solved where a fight is small enough, and searched for where it is not."""
