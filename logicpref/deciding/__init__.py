"""From a net to a choice: undominated outcomes, and catalogues in layers."""
