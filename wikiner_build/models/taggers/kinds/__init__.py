"""One module for each value of `train --model`, and their parts."""
