"""What ROCm 5.2 does without is an error that says so."""

import pytest
from support import ROCM, nvcc, write

TIMER = """
__global__ void k(unsigned long long* time, unsigned* half) {
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(*time));
  asm volatile("mov.u32 %0, %%globaltimer_hi;" : "=r"(*half));
}"""


@pytest.mark.core
def test_the_global_timer_is_refused_at_its_line_only_where_rocm_lacks_it(tmp_path):
    write(tmp_path, {"main.cu": TIMER})
    result = nvcc("-c", "main.cu", cwd=tmp_path, check=False)
    refused = [line for line in result.stderr.splitlines() if "needs a newer ROCm" in line]
    places = {line.split(":")[1] for line in refused if "error" in line and "main.cu:" in line}
    assert places == ({"3", "4"} if ROCM.version < (5, 3) else set())
    assert bool(result.returncode) == bool(places)
