"""Training the critic, which gives flow and faults."""
