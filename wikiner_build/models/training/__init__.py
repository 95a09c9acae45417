"""What all models share: data, options, the loop, scores and layers."""
