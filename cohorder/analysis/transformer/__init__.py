"""A short BERT and ALBERT forward pass: importing transformers costs more than a whole run."""
