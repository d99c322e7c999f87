"""Training orderers and the pair judge."""
