"""What every other package stands on: errors, files, workers, columns and reports."""
