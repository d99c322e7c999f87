"""Training the source network."""
