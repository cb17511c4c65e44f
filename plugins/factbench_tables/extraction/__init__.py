"""The learned part of the `relations` critic. Its modules import torch."""
