"""Layers and losses that the models share, in plain PyTorch."""
