"""Judge versions: resolving names, saving, upgrading and fitting."""
