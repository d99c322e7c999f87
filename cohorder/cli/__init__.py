"""The command line: thin commands, and the one place where errors become messages."""
