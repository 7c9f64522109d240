"""The version of the answer reader, `groundscore_core.reading`. Each run records the one that it was made under."""

# Raise it whenever a release can find other statements, markers or refusals in the same answer than the last one did.
# Gates then say that a baseline was read differently, and don't take the change for a regression.
READER_VERSION = 2
