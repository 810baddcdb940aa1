"""From comparisons to a model, and how well a model fits comparisons."""
