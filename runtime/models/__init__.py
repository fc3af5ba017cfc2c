"""One adapter for each model, and the machinery that they share."""
