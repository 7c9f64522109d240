"""Inline checks, which judge one answer while its caller waits."""
