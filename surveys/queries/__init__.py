"""Reads that more than one face needs."""
