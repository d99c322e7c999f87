"""The source network: orders an extract by where its sentences stand in their sources, and by how they read."""
