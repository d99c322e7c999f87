"""`cohorder serve`: the commands over HTTP."""
