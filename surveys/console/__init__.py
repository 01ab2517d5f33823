"""The pages that researchers and admins use."""
