"""What the text of a program says: its hazards, the width of its warps, and what AMD lacks."""
