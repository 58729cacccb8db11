// The parts of NVRTC that need more than a new name.
#pragma once

static inline hiprtcResult nvrtcVersion(int* major, int* minor) {
  if (!major || !minor) return HIPRTC_ERROR_INVALID_INPUT;
  *major = HIPBUILD_CUDA_MAJOR, *minor = HIPBUILD_CUDA_MINOR;
  return HIPRTC_SUCCESS;
}

static inline hiprtcResult nvrtcGetNumSupportedArchs(int* count) {
  if (!count) return HIPRTC_ERROR_INVALID_INPUT;
  *count = 1;
  return HIPRTC_SUCCESS;
}

static inline hiprtcResult nvrtcGetSupportedArchs(int* capabilities) {
  if (!capabilities) return HIPRTC_ERROR_INVALID_INPUT;
  *capabilities = HIPBUILD_COMPUTE_CAPABILITY / 10;
  return HIPRTC_SUCCESS;
}

// The casts are for ROCm 6.
static inline hiprtcResult nvrtcCreateProgram(hiprtcProgram* program, const char* source,
                                              const char* name, int count,
                                              const char* const* headers,
                                              const char* const* header_names) {
  return hiprtcCreateProgram(program, source, name, count, (const char**)headers,
                             (const char**)header_names);
}

// Writes clang's spelling of an option, which is under 32 characters longer, or "" to drop it.
// Options that are not listed stay as they are, for hipRTC to accept or report.
static inline void hipbuild_rtc_option(const char* option, char* out) {
  // The start of an option without its dashes, and what replaces that start. Null drops the option.
  static const char* const rules[][2] = {
      {"define-macro=", "-D"},
      {"undefine-macro=", "-U"},
      {"include-path=", "-I"},
      {"pre-include=", "-include"},
      {"include=", "-include"},
      {"std=", "-std="},
      {"disable-warnings", "-w"},
      {"fmad=false", "-ffp-contract=off"},
      {"ftz=true", "-fgpu-flush-denormals-to-zero"},
      {"relocatable-device-code=true", "-fgpu-rdc"},
      {"rdc=true", "-fgpu-rdc"},
      // hipRTC compiles for the current device.
      {"gpu-architecture", NULL},
      {"arch", NULL},
      // Hints, permissions and debugging aids.
      {"fmad", NULL},
      {"ftz", NULL},
      {"prec-", NULL},
      {"use_fast_math", NULL},
      {"relocatable-device-code", NULL},
      {"rdc", NULL},
      {"maxrregcount", NULL},
      {"restrict", NULL},
      {"extra-device-vectorization", NULL},
      {"dopt", NULL},
      {"ptxas-options", NULL},
      {"Xptxas", NULL},
      {"generate-line-info", NULL},
      {"lineinfo", NULL},
      {"device-debug", NULL},
      {"G", NULL},
      {"diag-", NULL},
      {"device-int128", NULL},
      {"device-as-default-execution-space", NULL},
      {"default-device", NULL},
  };
  const char* name = option + strspn(option, "-");
  strcpy(out, option);
  for (size_t i = 0; name != option && i < sizeof rules / sizeof *rules; i++) {
    const size_t length = strlen(rules[i][0]);
    if (strncmp(name, rules[i][0], length)) continue;
    *out = '\0';
    if (rules[i][1]) strcat(strcat(out, rules[i][1]), name + length);
    return;
  }
}

static inline hiprtcResult nvrtcCompileProgram(hiprtcProgram program, int count,
                                               const char* const* options) {
  size_t size = 1;
  int kept = 0;
  for (int i = 0; i < count; i++) size += sizeof *options + strlen(options[i]) + 32;
  const char** translated = (const char**)malloc(size);
  if (!translated) return HIPRTC_ERROR_OUT_OF_MEMORY;
  char* text = (char*)(translated + count);
  for (int i = 0; i < count; i++) {
    hipbuild_rtc_option(options[i], text);
    if (*text) translated[kept++] = text, text += strlen(text) + 1;
    if (!strcmp(options[i], "-arch") || !strcmp(options[i], "--gpu-architecture")) i++;
  }
  const hiprtcResult result = hiprtcCompileProgram(program, kept, translated);
  free(translated);
  return result;
}
