// The parts of NVRTC that need more than a new name.
#pragma once

#include <hipbuild/nvrtc_options.h>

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

// Writes clang's spelling of an option, or "" to drop it, and returns whether `next` was its value.
// An option that no rule fits stays as it is, for hipRTC to accept or report.
static inline int hipbuild_rtc_option(const char* option, const char* next, char* out) {
  static const struct {
    const char* name;
    int takes_value;
    const char* only_value;
    const char* flag;
    int appends_value;
  } rules[] = {HIPBUILD_RTC_RULES};
  const char* name = option + strspn(option, "-");
  const size_t length = strcspn(name, "= ");
  strcpy(out, option);
  for (size_t i = 0; name != option && i < sizeof rules / sizeof *rules; i++) {
    if (strncmp(name, rules[i].name, length) || rules[i].name[length]) continue;
    const int takes_next = rules[i].takes_value && !name[length] && next && *next != '-';
    const char* value = takes_next ? next : name + length + (name[length] != '\0');
    if (*rules[i].only_value && strcmp(value, rules[i].only_value)) continue;
    if (rules[i].appends_value && !*value) continue;
    strcat(strcpy(out, rules[i].flag), rules[i].appends_value ? value : "");
    return takes_next;
  }
  return 0;
}

static inline hiprtcResult nvrtcCompileProgram(hiprtcProgram program, int count,
                                               const char* const* options) {
  size_t size = 1;
  int kept = 0;
  for (int i = 0; i < count; i++)
    size += sizeof *options + HIPBUILD_RTC_LONGEST_FLAG + strlen(options[i]) + 1;
  const char** translated = (const char**)malloc(size);
  if (!translated) return HIPRTC_ERROR_OUT_OF_MEMORY;
  char* text = (char*)(translated + count);
  for (int i = 0; i < count; i++) {
    i += hipbuild_rtc_option(options[i], i + 1 < count ? options[i + 1] : NULL, text);
    if (*text) translated[kept++] = text, text += strlen(text) + 1;
  }
  const hiprtcResult result = hiprtcCompileProgram(program, kept, translated);
  free(translated);
  return result;
}
