"""The command line: read a request, call below, show the answer."""
