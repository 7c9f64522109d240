"""Webhooks, and the outbox of the events and scores that are sent to other systems."""
