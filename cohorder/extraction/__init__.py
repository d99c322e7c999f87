"""Choosing the sentences of a summary."""
