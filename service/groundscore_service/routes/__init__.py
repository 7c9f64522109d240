"""Every handler in a module of this package is served, and documented under the module's name."""
