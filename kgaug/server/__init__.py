"""`kgaug serve`: a SPARQL endpoint, a review page and a reconciliation service. It needs the `serve` extra."""
