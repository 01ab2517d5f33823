"""Figures for a journal: individual points with intervals, told apart by shape as well as colour."""
