"""Which sentences of a story are out of date, tell its outcome or a finding, or tell what a reader has seen already."""
