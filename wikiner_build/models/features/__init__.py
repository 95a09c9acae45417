"""A network's inputs, pretrained ones included."""
