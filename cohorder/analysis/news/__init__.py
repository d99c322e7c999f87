"""Which sentences of a story tell its main event, its outcome or a finding, are out of date, or are known already."""
