"""Pairwise runs, in which a judge says which of two answers is the better."""
