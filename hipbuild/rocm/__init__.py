"""What this machine has: the ROCm installation, its compiler and the GPUs."""
