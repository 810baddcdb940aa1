"""Tables of cells: catalogues on their way in, and results on their way out."""
