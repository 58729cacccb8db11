// What an object tells the others in its program: the driver defines the macros that apply.
#pragma once
#pragma GCC system_header

#include <hipbuild/program.h>

// Objects that give one answer to a question share one definition of its symbol. Two answers make
// two definitions, and the linker's message about those is the symbol's name.
#define HIPBUILD_ANSWERS(question, answer, message)              \
  __asm__(".ifndef hipbuild_" #question "_" #answer              \
          "\n"                                                   \
          ".pushsection .rodata.hipbuild_" #question "_" #answer \
          ",\"aG\",@progbits,hipbuild_" #question "_" #answer    \
          ",comdat\n"                                            \
          ".weak hipbuild_" #question "_" #answer                \
          "\n"                                                   \
          ".globl \"" message                                    \
          "\"\n"                                                 \
          ".hidden \"" message                                   \
          "\"\n"                                                 \
          "hipbuild_" #question "_" #answer                      \
          ":\n"                                                  \
          "\"" message                                           \
          "\": .byte 0\n"                                        \
          ".popsection\n"                                        \
          ".endif");

#define HIPBUILD_WARPS(answer)                                                        \
  HIPBUILD_ANSWERS(warps, answer,                                                     \
                   "hipbuild: error: these objects disagree on the width of a warp. " \
                   "Build them all with HIPBUILD_ROUTE=cuda, or all with HIPBUILD_WARP=native")

#define HIPBUILD_BRANCHES(answer)                                                            \
  HIPBUILD_ANSWERS(branches, answer,                                                         \
                   "hipbuild: error: one of these objects has its CUDA branches and one "    \
                   "its AMD branches. Build them all with HIPBUILD_ROUTE=cuda, and without " \
                   "a switch such as USE_ROCM")

#define HIPBUILD_THRUST(answer)                                                            \
  HIPBUILD_ANSWERS(thrust, answer,                                                         \
                   "hipbuild: error: one of these objects has the Thrust of ROCm and one " \
                   "that of NVIDIA. Build them all with HIPBUILD_THRUST=nvidia")

#ifndef __HIP_DEVICE_COMPILE__

#if HIPBUILD_HAS_WARPS == 32
HIPBUILD_WARPS(narrow)
#elif HIPBUILD_HAS_WARPS == 64
HIPBUILD_WARPS(wide)
#endif

#if HIPBUILD_HAS_BRANCHES == 1
HIPBUILD_BRANCHES(cuda)
#elif HIPBUILD_HAS_BRANCHES == 2
HIPBUILD_BRANCHES(amd)
#endif

#if HIPBUILD_HAS_THRUST == 1
HIPBUILD_THRUST(rocm)
#elif HIPBUILD_HAS_THRUST == 2
HIPBUILD_THRUST(nvidia)
#endif

#ifdef HIPBUILD_CLAIMS_CAPABILITY
// Early, since a constructor of the program's may ask for the device's properties.
__attribute__((constructor(101))) static void hipbuild_claim_capability(void) {
  if (hipbuild_claimed_capability < HIPBUILD_COMPUTE_CAPABILITY)
    hipbuild_claimed_capability = HIPBUILD_COMPUTE_CAPABILITY;
}
#endif

#endif
