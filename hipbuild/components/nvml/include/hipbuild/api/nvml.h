// NVML's common questions.
#pragma once

#include <hipbuild/api/nvml_devices.h>

static inline const char* nvmlErrorString(nvmlReturn_t status) {
  const char* name = hipbuild_nvml_status_name(status);
  return name ? name : "NVML_ERROR_UNKNOWN";
}

// Programs compare versions and architectures with NVIDIA's, so these follow the claimed ones.

static inline nvmlReturn_t nvmlSystemGetCudaDriverVersion_v2(int* version) {
  if (!version) return NVML_ERROR_INVALID_ARGUMENT;
  *version = HIPBUILD_CUDA_VERSION;
  return NVML_SUCCESS;
}

static inline nvmlReturn_t nvmlSystemGetCudaDriverVersion(int* version) {
  return nvmlSystemGetCudaDriverVersion_v2(version);
}

// The oldest drivers that run each major version of CUDA.
#if HIPBUILD_CUDA_VERSION >= 13000
#define HIPBUILD_NVML_DRIVER "580.65.06"
#define HIPBUILD_NVML_VERSION "13." HIPBUILD_NVML_DRIVER
#else
#define HIPBUILD_NVML_DRIVER "525.60.13"
#define HIPBUILD_NVML_VERSION "12." HIPBUILD_NVML_DRIVER
#endif

static inline nvmlReturn_t nvmlSystemGetDriverVersion(char* version, unsigned size) {
  HIPBUILD_NVML_TRY(hipbuild_nvml_check(version != NULL));
  return hipbuild_nvml_copy(HIPBUILD_NVML_DRIVER, version, size);
}

static inline nvmlReturn_t nvmlSystemGetNVMLVersion(char* version, unsigned size) {
  if (!version) return NVML_ERROR_INVALID_ARGUMENT;
  return hipbuild_nvml_copy(HIPBUILD_NVML_VERSION, version, size);
}

static inline nvmlReturn_t nvmlDeviceGetCudaComputeCapability(nvmlDevice_t device, int* major,
                                                              int* minor) {
  HIPBUILD_NVML_TRY(hipbuild_nvml_check_device(device, major && minor));
  *major = HIPBUILD_COMPUTE_CAPABILITY / 100, *minor = HIPBUILD_COMPUTE_CAPABILITY / 10 % 10;
  return NVML_SUCCESS;
}

static inline nvmlReturn_t nvmlDeviceGetArchitecture(nvmlDevice_t device,
                                                     nvmlDeviceArchitecture_t* architecture) {
  HIPBUILD_NVML_TRY(hipbuild_nvml_check_device(device, architecture != NULL));
  // Where each begins after Kepler. NVML numbers them in this order.
  static const int starts[] = {500, 600, 700, 750, 800, 890, 900, 1000};
  *architecture = NVML_DEVICE_ARCH_KEPLER;
  for (size_t at = 0; at < sizeof starts / sizeof *starts; at++)
    *architecture += HIPBUILD_COMPUTE_CAPABILITY >= starts[at];
  return NVML_SUCCESS;
}

static inline nvmlReturn_t nvmlDeviceGetBrand(nvmlDevice_t device, nvmlBrandType_t* brand) {
  HIPBUILD_NVML_TRY(hipbuild_nvml_check_device(device, brand != NULL));
  *brand = NVML_BRAND_UNKNOWN;
  return NVML_SUCCESS;
}

// NVML's users size their buffers for NVIDIA's names, so a longer one is cut to fit those.
static inline nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char* name, unsigned size) {
  HIPBUILD_NVML_TRY(hipbuild_nvml_check_device(device, name != NULL));
  hipbuild_smi_answer answer = {{0}};
  HIPBUILD_NVML_TRY(
      HIPBUILD_SMI(get_gpu_asic_info, (void*, void*), hipbuild_nvml_processor(device), &answer));
  answer.text[NVML_DEVICE_NAME_BUFFER_SIZE - 1] = 0;
  return hipbuild_nvml_copy(answer.text, name, size);
}

// Memory and load

static inline nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t* memory) {
  HIPBUILD_NVML_TRY(hipbuild_nvml_check_device(device, memory != NULL));
  enum { vram = 0 };
  void* gpu = hipbuild_nvml_processor(device);
  uint64_t total = 0, used = 0;
  HIPBUILD_NVML_TRY(HIPBUILD_SMI(get_gpu_memory_total, (void*, int, uint64_t*), gpu, vram, &total));
  HIPBUILD_NVML_TRY(HIPBUILD_SMI(get_gpu_memory_usage, (void*, int, uint64_t*), gpu, vram, &used));
  memory->total = total, memory->used = used, memory->free = used < total ? total - used : 0;
  return NVML_SUCCESS;
}

static inline nvmlReturn_t nvmlDeviceGetMemoryInfo_v2(nvmlDevice_t device,
                                                      nvmlMemory_v2_t* memory) {
  HIPBUILD_NVML_TRY(hipbuild_nvml_check_device(device, memory != NULL));
  if (memory->version != nvmlMemory_v2) return NVML_ERROR_ARGUMENT_VERSION_MISMATCH;
  nvmlMemory_t plain;
  HIPBUILD_NVML_TRY(nvmlDeviceGetMemoryInfo(device, &plain));
  memory->total = plain.total, memory->used = plain.used, memory->free = plain.free;
  memory->reserved = 0;
  return NVML_SUCCESS;
}

// AMD SMI fills with ones what a GPU does not measure, in 16 bits or in all.
static inline int hipbuild_nvml_is_measured(uint32_t value) { return value < 0xffff; }

static inline nvmlReturn_t nvmlDeviceGetUtilizationRates(nvmlDevice_t device,
                                                         nvmlUtilization_t* rates) {
  HIPBUILD_NVML_TRY(hipbuild_nvml_check_device(device, rates != NULL));
  hipbuild_smi_answer answer = {{0}};
  HIPBUILD_NVML_TRY(
      HIPBUILD_SMI(get_gpu_activity, (void*, void*), hipbuild_nvml_processor(device), &answer));
  if (!hipbuild_nvml_is_measured(answer.words[0])) return NVML_ERROR_NOT_SUPPORTED;
  rates->gpu = answer.words[0];
  rates->memory = hipbuild_nvml_is_measured(answer.words[1]) ? answer.words[1] : 0;
  return NVML_SUCCESS;
}

// Heat

enum { hipbuild_smi_current = 0, hipbuild_smi_critical = 5, hipbuild_smi_emergency = 7 };

// MI300 has no sensor at the chip's edge, only one at its hottest spot.
static inline nvmlReturn_t hipbuild_nvml_degrees(nvmlDevice_t device, int metric,
                                                 unsigned* degrees) {
  enum { edge = 0, hot_spot = 1 };
  void* gpu = hipbuild_nvml_processor(device);
  int64_t value = 0;
  const int lacks_edge = HIPBUILD_SMI(get_temp_metric, (void*, int, int, int64_t*), gpu, edge,
                                      hipbuild_smi_current, &value);
  HIPBUILD_NVML_TRY(HIPBUILD_SMI(get_temp_metric, (void*, int, int, int64_t*), gpu,
                                 lacks_edge ? hot_spot : edge, metric, &value));
  *degrees = value > 0 ? (unsigned)value : 0;
  return NVML_SUCCESS;
}

static inline nvmlReturn_t nvmlDeviceGetTemperature(nvmlDevice_t device,
                                                    nvmlTemperatureSensors_t sensor,
                                                    unsigned* degrees) {
  HIPBUILD_NVML_TRY(hipbuild_nvml_check_device(device, degrees && sensor < NVML_TEMPERATURE_COUNT));
  if (sensor != NVML_TEMPERATURE_GPU) return NVML_ERROR_NOT_SUPPORTED;
  return hipbuild_nvml_degrees(device, hipbuild_smi_current, degrees);
}

#if HIPBUILD_CUDA_VERSION >= 12080
static inline nvmlReturn_t nvmlDeviceGetTemperatureV(nvmlDevice_t device,
                                                     nvmlTemperature_t* asked) {
  HIPBUILD_NVML_TRY(hipbuild_nvml_check_device(device, asked != NULL));
  if (asked->version != nvmlTemperature_v1) return NVML_ERROR_ARGUMENT_VERSION_MISMATCH;
  return nvmlDeviceGetTemperature(device, asked->sensorType, (unsigned*)&asked->temperature);
}
#endif

static inline nvmlReturn_t nvmlDeviceGetTemperatureThreshold(nvmlDevice_t device,
                                                             nvmlTemperatureThresholds_t kind,
                                                             unsigned* degrees) {
  HIPBUILD_NVML_TRY(hipbuild_nvml_check_device(device, degrees != NULL));
  if (kind == NVML_TEMPERATURE_THRESHOLD_SHUTDOWN)
    return hipbuild_nvml_degrees(device, hipbuild_smi_emergency, degrees);
  if (kind == NVML_TEMPERATURE_THRESHOLD_SLOWDOWN)
    return hipbuild_nvml_degrees(device, hipbuild_smi_critical, degrees);
  return NVML_ERROR_NOT_SUPPORTED;
}

static inline nvmlReturn_t nvmlDeviceGetFanSpeed_v2(nvmlDevice_t device, unsigned fan,
                                                    unsigned* percent) {
  HIPBUILD_NVML_TRY(hipbuild_nvml_check_device(device, percent != NULL));
  void* gpu = hipbuild_nvml_processor(device);
  int64_t speed = 0;
  uint64_t most = 0;
  HIPBUILD_NVML_TRY(HIPBUILD_SMI(get_gpu_fan_speed, (void*, uint32_t, int64_t*), gpu, fan, &speed));
  HIPBUILD_NVML_TRY(
      HIPBUILD_SMI(get_gpu_fan_speed_max, (void*, uint32_t, uint64_t*), gpu, fan, &most));
  if (speed < 0 || !most) return NVML_ERROR_NOT_SUPPORTED;
  *percent = (unsigned)((100 * (uint64_t)speed + most / 2) / most);
  return NVML_SUCCESS;
}

static inline nvmlReturn_t nvmlDeviceGetFanSpeed(nvmlDevice_t device, unsigned* percent) {
  return nvmlDeviceGetFanSpeed_v2(device, 0, percent);
}

// Power

static inline nvmlReturn_t nvmlDeviceGetPowerUsage(nvmlDevice_t device, unsigned* milliwatts) {
  HIPBUILD_NVML_TRY(hipbuild_nvml_check_device(device, milliwatts != NULL));
  hipbuild_smi_answer version = {{0}}, answer = {{0}};
  HIPBUILD_NVML_TRY(HIPBUILD_SMI(get_lib_version, (void*), &version));
  HIPBUILD_NVML_TRY(
      HIPBUILD_SMI(get_power_info, (void*, void*), hipbuild_nvml_processor(device), &answer));
  // A GPU gives either the present watts or an average. Newer releases have a member before them.
  const uint32_t* watts = answer.words + (version.words[0] >= 26 ? 2 : 0);
  for (int at = 0; at < 2; at++)
    if (watts[at] && hipbuild_nvml_is_measured(watts[at]))
      return *milliwatts = 1000 * watts[at], NVML_SUCCESS;
  return NVML_ERROR_NOT_SUPPORTED;
}

enum {
  hipbuild_smi_cap = 0,
  hipbuild_smi_default_cap = 1,
  hipbuild_smi_least_cap = 3,
  hipbuild_smi_most_cap = 4
};

static inline nvmlReturn_t hipbuild_nvml_cap(nvmlDevice_t device, int which, unsigned* milliwatts) {
  HIPBUILD_NVML_TRY(hipbuild_nvml_check_device(device, milliwatts != NULL));
  hipbuild_smi_answer answer = {{0}};
  HIPBUILD_NVML_TRY(HIPBUILD_SMI(get_power_cap_info, (void*, uint32_t, void*),
                                 hipbuild_nvml_processor(device), 0, &answer));
  const uint64_t cap = answer.longs[which];
  if (cap >= UINT32_MAX * (uint64_t)1000 || (!cap && which != hipbuild_smi_least_cap))
    return NVML_ERROR_NOT_SUPPORTED;
  // It is in microwatts, or on some systems in watts. No GPU's is near the boundary.
  *milliwatts = (unsigned)(cap < 100000 ? cap * 1000 : cap / 1000);
  return NVML_SUCCESS;
}

static inline nvmlReturn_t nvmlDeviceGetPowerManagementLimit(nvmlDevice_t device, unsigned* limit) {
  return hipbuild_nvml_cap(device, hipbuild_smi_cap, limit);
}

static inline nvmlReturn_t nvmlDeviceGetEnforcedPowerLimit(nvmlDevice_t device, unsigned* limit) {
  return hipbuild_nvml_cap(device, hipbuild_smi_cap, limit);
}

static inline nvmlReturn_t nvmlDeviceGetPowerManagementDefaultLimit(nvmlDevice_t device,
                                                                    unsigned* limit) {
  return hipbuild_nvml_cap(device, hipbuild_smi_default_cap, limit);
}

static inline nvmlReturn_t nvmlDeviceGetPowerManagementLimitConstraints(nvmlDevice_t device,
                                                                        unsigned* least,
                                                                        unsigned* most) {
  HIPBUILD_NVML_TRY(hipbuild_nvml_cap(device, hipbuild_smi_most_cap, most));
  return hipbuild_nvml_cap(device, hipbuild_smi_least_cap, least);
}

// Clocks

static inline nvmlReturn_t hipbuild_nvml_clock(nvmlDevice_t device, nvmlClockType_t type,
                                               int is_most, unsigned* megahertz) {
  HIPBUILD_NVML_TRY(
      hipbuild_nvml_check_device(device, megahertz && (unsigned)type < NVML_CLOCK_COUNT));
  enum { graphics = 0, memory = 4, video = 5 };
  const int clock = type == NVML_CLOCK_MEM ? memory : type == NVML_CLOCK_VIDEO ? video : graphics;
  hipbuild_smi_answer answer = {{0}};
  HIPBUILD_NVML_TRY(HIPBUILD_SMI(get_clock_info, (void*, int, void*),
                                 hipbuild_nvml_processor(device), clock, &answer));
  const uint32_t value = answer.words[is_most ? 2 : 0];
  if (!hipbuild_nvml_is_measured(value)) return NVML_ERROR_NOT_SUPPORTED;
  *megahertz = value;
  return NVML_SUCCESS;
}

static inline nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t type,
                                                  unsigned* megahertz) {
  return hipbuild_nvml_clock(device, type, 0, megahertz);
}

static inline nvmlReturn_t nvmlDeviceGetMaxClockInfo(nvmlDevice_t device, nvmlClockType_t type,
                                                     unsigned* megahertz) {
  return hipbuild_nvml_clock(device, type, 1, megahertz);
}

static inline nvmlReturn_t nvmlDeviceGetClock(nvmlDevice_t device, nvmlClockType_t type,
                                              nvmlClockId_t id, unsigned* megahertz) {
  HIPBUILD_NVML_TRY(hipbuild_nvml_check_device(device, megahertz != NULL));
  if (id != NVML_CLOCK_ID_CURRENT) return NVML_ERROR_NOT_SUPPORTED;
  return hipbuild_nvml_clock(device, type, 0, megahertz);
}

static inline unsigned long long hipbuild_nvml_microseconds(void) {
  struct timeval now;
  gettimeofday(&now, NULL);
  return (unsigned long long)now.tv_sec * 1000000 + now.tv_usec;
}

// AMD SMI keeps no history, so there is one sample, of the present.
static inline nvmlReturn_t nvmlDeviceGetSamples(nvmlDevice_t device, nvmlSamplingType_t kind,
                                                unsigned long long since, nvmlValueType_t* type,
                                                unsigned* count, nvmlSample_t* samples) {
  HIPBUILD_NVML_TRY(hipbuild_nvml_check_device(device, type && count && (!samples || *count)));
  unsigned value = 0;
  if (kind == NVML_GPU_UTILIZATION_SAMPLES || kind == NVML_MEMORY_UTILIZATION_SAMPLES) {
    nvmlUtilization_t rates;
    HIPBUILD_NVML_TRY(nvmlDeviceGetUtilizationRates(device, &rates));
    value = kind == NVML_GPU_UTILIZATION_SAMPLES ? rates.gpu : rates.memory;
  } else if (kind == NVML_PROCESSOR_CLK_SAMPLES || kind == NVML_MEMORY_CLK_SAMPLES) {
    const nvmlClockType_t clock = kind == NVML_MEMORY_CLK_SAMPLES ? NVML_CLOCK_MEM : NVML_CLOCK_SM;
    HIPBUILD_NVML_TRY(nvmlDeviceGetClockInfo(device, clock, &value));
  } else if (kind == NVML_TOTAL_POWER_SAMPLES) {
    HIPBUILD_NVML_TRY(nvmlDeviceGetPowerUsage(device, &value));
  } else {
    return NVML_ERROR_NOT_SUPPORTED;
  }
  const unsigned long long now = hipbuild_nvml_microseconds();
  if (now <= since) return NVML_ERROR_NOT_FOUND;
  *type = NVML_VALUE_TYPE_UNSIGNED_INT, *count = 1;
  if (samples) samples->timeStamp = now, samples->sampleValue.ullVal = value;
  return NVML_SUCCESS;
}

// What many of NVIDIA's GPUs lack too. Programs expect these answers, so nothing is printed.

static inline nvmlReturn_t hipbuild_nvml_absent(nvmlDevice_t device) {
  HIPBUILD_NVML_TRY(hipbuild_nvml_check_device(device, 1));
  return NVML_ERROR_NOT_SUPPORTED;
}

#define HIPBUILD_NVML_ABSENT(device, ...) hipbuild_nvml_absent(device)

static inline nvmlReturn_t hipbuild_nvml_none(nvmlDevice_t device, unsigned* count) {
  HIPBUILD_NVML_TRY(hipbuild_nvml_check_device(device, count != NULL));
  *count = 0;
  return NVML_SUCCESS;
}

// Each field has a status of its own. Programs ask this way chiefly how many links there are.
static inline nvmlReturn_t nvmlDeviceGetFieldValues(nvmlDevice_t device, int count,
                                                    nvmlFieldValue_t* fields) {
  HIPBUILD_NVML_TRY(hipbuild_nvml_check_device(device, fields && count >= 0));
  for (nvmlFieldValue_t* field = fields; field < fields + count; field++) {
    field->nvmlReturn =
        field->fieldId == NVML_FI_DEV_NVLINK_LINK_COUNT ? NVML_SUCCESS : NVML_ERROR_NOT_SUPPORTED;
    field->valueType = NVML_VALUE_TYPE_UNSIGNED_INT, field->value.ullVal = 0;
    field->timestamp = (long long)hipbuild_nvml_microseconds(), field->latencyUsec = 0;
  }
  return NVML_SUCCESS;
}
