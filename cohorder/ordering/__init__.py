"""Orderers: plain rules, a genetic search and a graph network."""
