"""The editor: a small network that reads a shortlist of sentences and says what a news editor would object to."""
