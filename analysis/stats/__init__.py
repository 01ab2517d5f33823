"""Statistical procedures on plain arrays. Each returns a Finding, or raises NoTest with the reason."""
