"""From a question to a checked program, by way of an LLM."""
