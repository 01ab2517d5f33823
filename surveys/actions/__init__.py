"""Every write: a keyword-only, transactional function that records its own audit event."""
