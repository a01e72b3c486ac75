"""Finding a short list of tactics for one side."""
