"""Words such as "today" and "on Monday", and the dates that they stand for."""
