"""The vocabulary and its shapes, shipped as `kgaug.ontology`."""
