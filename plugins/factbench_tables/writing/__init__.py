"""The neural generators. Its modules import torch."""
