"""Cross-validation, grids and statistics."""
