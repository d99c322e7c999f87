"""The critic, in models/flow: small networks that rate each sentence of a text, and say what is wrong with it."""
