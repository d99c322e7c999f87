"""What the later stages know about sentences: nouns, names, vectors, topics and pair judgements."""
