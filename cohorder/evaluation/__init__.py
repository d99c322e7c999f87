"""Measuring orderers, summarizers and scores against reference data."""
