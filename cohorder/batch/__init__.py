"""Many rows of JSON Lines or of a table: in this process, in several, or on a Dask cluster."""
