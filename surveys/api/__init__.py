"""The REST API, over the same actions as the console and the participant pages."""
