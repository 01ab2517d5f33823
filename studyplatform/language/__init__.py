"""Translation, quality estimation, risk and plain language: tables in, tables out. Needs no Django."""
