"""KB profiles, shipped as `kgaug.mappings`."""
