"""What `new --python` copies."""
