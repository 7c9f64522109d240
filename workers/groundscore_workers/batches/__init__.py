"""Judging through providers' batch APIs.

A chunk is scored as usual, but its calls are postponed and then sent as one batch. A duty collects the replies, and the
chunk is then scored again, from those.
"""
