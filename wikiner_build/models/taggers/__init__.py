"""Trains, scores and runs taggers. `models.py` says what a kind of model must provide."""
