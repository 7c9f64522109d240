"""The console's pages, a module for each feature. Every handler in them is served."""
