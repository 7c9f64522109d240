"""Periodic work that every worker runs: see groundscore_application.scheduling.duties."""
