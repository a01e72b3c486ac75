"""The table and the lab in a browser, and the JSON API that those pages use."""
