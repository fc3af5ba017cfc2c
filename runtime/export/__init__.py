"""Turns checkpoints into ONNX graphs. Runs in a process of its own, the only one to import torch."""
