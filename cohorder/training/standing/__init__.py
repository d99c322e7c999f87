"""Training the `standing` model on labelled stories."""
