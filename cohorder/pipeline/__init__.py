"""Composes the stages into summarize, order and score. Each takes many texts, and imports only what it uses."""
