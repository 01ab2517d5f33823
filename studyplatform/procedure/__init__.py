"""What a design implies for one participant: their arm, items and pages. Pure functions, without Django."""
