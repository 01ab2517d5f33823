"""The Django app: what is stored, the actions that change it, and three faces over them."""
