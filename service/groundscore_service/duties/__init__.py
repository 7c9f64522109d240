"""Periodic work that every API process runs: see groundscore_application.scheduling.duties."""
