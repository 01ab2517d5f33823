"""The paper's translation models. Importing any module here needs torch."""
