// The calls that clang makes for OpenMP's directives, served by gcc's run-time library.
//
// compiler/openmp.py links a private copy of this into each object that needs it. So it may keep
// state only between calls that one function makes, and may not need the C++ library.
#include "atomics.h"
#include "loops.h"
#include "regions.h"
#include "tasks.h"
