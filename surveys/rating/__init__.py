"""The pages on which raters give gold labels."""
