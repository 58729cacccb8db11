// ROCm's own version of this would clash with ours.
#pragma once

#include <nv/target>
