"""Monitors, which sample live answers and raise alerts."""
