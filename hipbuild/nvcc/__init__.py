"""nvcc's command line: the table of its options, and their meaning as one frozen value."""
