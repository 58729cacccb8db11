"""Lets the test file load without Triton, whose one test is left out."""

import sys
from types import SimpleNamespace

sys.modules["causal_conv1d.causal_conv1d_varlen"] = SimpleNamespace(
    causal_conv1d_varlen_states=None, causal_conv1d_varlen_states_ref=None
)
