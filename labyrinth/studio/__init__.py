"""The studio: a page in the browser, and a server on loopback that runs the command's jobs."""
