"""Finds, fetches and verifies models."""
