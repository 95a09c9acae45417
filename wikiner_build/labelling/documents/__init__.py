"""What plain documents need before and after the labelling that articles get."""
