"""Turns the CPU build of torch into one for ROCm whose GPU is the simulator. See README.md."""
