"""Makes a smaller copy of an orderer, which gives nearly the same orders."""
