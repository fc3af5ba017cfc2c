"""Runs checked programs on pictures."""

import os

# ONNX Runtime reports to Microsoft unless this is set before it is imported. Exporters and Ray's workers get it too.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
