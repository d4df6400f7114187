"""The parts of `forecast`: a record of shifts, what its past says of each, and the score."""
