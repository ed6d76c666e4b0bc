"""Fits the models in `kgaug/models`. `scripts/train DATA` runs each `train_*` module in turn."""
