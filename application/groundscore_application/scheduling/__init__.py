"""When background work runs: periodic duties, and the calls that wake workers.

The service and the workers both use it, and neither may import the other. The duties themselves are theirs.
"""
