"""Which branches differ between the lanes of a warp."""

import pytest

from hipbuild.ir import text as ir
from hipbuild.ir.divergence import Divergence, Varies
from hipbuild.ir.flow import Flow
from hipbuild.ir.function import Function

# The lanes part at `split` and meet at `join`, which all of them may also reach from the entry.
KERNEL = """
define amdgpu_kernel void @k(i1 %skip) {{
entry:
  br i1 %skip, label %join, label %split

split:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %first = icmp eq i32 %lane, 3
  br i1 %first, label %arm, label %join

arm:
  br label %join

join:
  %value = phi i1 [ false, %entry ], [ true, %split ], [ {}, %arm ]
  br i1 %value, label %more, label %end

more:
  br label %end

end:
  ret void
}}
"""


@pytest.mark.parametrize(("from_arm", "level"), [("true", Varies.NEVER), ("false", Varies.BY_LANE)])
def test_a_phi_varies_only_if_the_parted_lanes_bring_different_values(from_arm, level):
    (definition,) = ir.definitions(KERNEL.format(from_arm))
    function = Function(definition, lambda line: False)
    phi = next(one for one in function.home if one.opcode == "phi")
    assert Divergence(function, Flow(function)).values.get(phi.result, Varies.NEVER) == level
