"""Runs: accepting items, the work queue, results and scorecards."""
