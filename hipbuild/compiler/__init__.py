"""From a parsed nvcc command line to objects, libraries and programs."""
