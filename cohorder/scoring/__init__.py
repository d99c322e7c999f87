"""Coherence scores."""
