"""Many rows of JSON Lines: in this process, in several, or on a Dask cluster."""
