"""Decisions between runs: gates with their policies and baselines, comparisons, and a system's history."""
