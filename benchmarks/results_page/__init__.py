"""Writes docs/tables.md from results.db, with the papers' figures and claims in the TOML files here."""
