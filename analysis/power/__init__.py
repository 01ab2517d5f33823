"""Power by simulation of a study's own design."""
