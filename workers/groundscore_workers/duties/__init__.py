"""Periodic work that every worker runs: see groundscore_store.scheduling.duties."""
