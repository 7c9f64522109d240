"""Periodic work that every API process runs: see groundscore_store.scheduling.duties."""
