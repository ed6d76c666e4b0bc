"""A KB behind a SPARQL endpoint: mirroring it into the workspace, and pushing facts to it."""
