// Starting NVML, and finding GPUs.
//
// AMD SMI is opened by nvmlInit, and may be of any release. Its structs change from one to the
// next, so each answer gets ample room, and only members that have kept their place are read.
#pragma once

#include <hipbuild/nvml_folder.h>

#define HIPBUILD_NVML_TRY(call)        \
  do {                                 \
    const nvmlReturn_t failure = call; \
    if (failure) return failure;       \
  } while (0)

typedef union {
  char text[4096];
  uint32_t words[1024];
  uint64_t longs[512];
} hipbuild_smi_answer;

typedef struct {
  void* processor;
  uint64_t address;  // From the top: domain, 8 bits of bus, 5 of device and 3 of function.
} hipbuild_nvml_gpu;

typedef struct {
  pthread_mutex_t lock;  // All zeros is unlocked.
  void* library;
  unsigned users, count;
  hipbuild_nvml_gpu* gpus;
} hipbuild_nvml_state;

HIPBUILD_PROCESS_WIDE hipbuild_nvml_state hipbuild_nvml;

static inline nvmlReturn_t hipbuild_nvml_from_smi(int status) {
  switch (status) {
    case 0:
      return NVML_SUCCESS;
    case 1:  // The arguments were checked, so it is the GPU that lacks the sensor.
    case 2:
    case 3:
    case 40:
      return NVML_ERROR_NOT_SUPPORTED;
    case 8:
      return NVML_ERROR_TIMEOUT;
    case 10:
      return NVML_ERROR_NO_PERMISSION;
    case 15:
      return NVML_ERROR_MEMORY;
    case 32:
      return NVML_ERROR_UNINITIALIZED;
    case 34:
      return NVML_ERROR_DRIVER_NOT_LOADED;
    default:
      return NVML_ERROR_UNKNOWN;
  }
}

// Calls amdsmi_NAME, whose parameters have these types.
#define HIPBUILD_SMI(name, types, ...)                                                   \
  __extension__({                                                                        \
    int(*function) types = (int(*) types)dlsym(hipbuild_nvml.library, "amdsmi_" #name);  \
    function ? hipbuild_nvml_from_smi(function(__VA_ARGS__)) : NVML_ERROR_NOT_SUPPORTED; \
  })

static inline void* hipbuild_nvml_open(void) {
  static const char* const folders[] = {"", HIPBUILD_SMI_FOLDER};
  static const char* const endings[] = {"", ".27", ".26", ".25", ".24", ".23"};
  char path[sizeof HIPBUILD_SMI_FOLDER + 32];
  for (size_t folder = 0; folder < sizeof folders / sizeof *folders; folder++) {
    for (size_t ending = 0; ending < sizeof endings / sizeof *endings; ending++) {
      strcat(strcat(strcpy(path, folders[folder]), "libamd_smi.so"), endings[ending]);
      void* library = dlopen(path, RTLD_LAZY);
      if (library) return library;
    }
  }
  return NULL;
}

static inline nvmlReturn_t hipbuild_nvml_add_socket(void* socket) {
  uint32_t count = 0;
  HIPBUILD_NVML_TRY(
      HIPBUILD_SMI(get_processor_handles, (void*, uint32_t*, void**), socket, &count, NULL));
  if (!count) return NVML_SUCCESS;
  void* grown =
      realloc(hipbuild_nvml.gpus, (hipbuild_nvml.count + count) * sizeof(hipbuild_nvml_gpu));
  if (!grown) return NVML_ERROR_MEMORY;
  hipbuild_nvml.gpus = (hipbuild_nvml_gpu*)grown;
  void** processors = (void**)calloc(count, sizeof *processors);
  if (!processors) return NVML_ERROR_MEMORY;
  nvmlReturn_t status =
      HIPBUILD_SMI(get_processor_handles, (void*, uint32_t*, void**), socket, &count, processors);
  for (uint32_t each = 0; each < count && !status; each++) {
    hipbuild_nvml_gpu gpu = {processors[each], 0}, *gpus = hipbuild_nvml.gpus;
    status = HIPBUILD_SMI(get_gpu_device_bdf, (void*, uint64_t*), gpu.processor, &gpu.address);
    unsigned at = hipbuild_nvml.count++;  // NVML lists them in the order of the bus.
    for (; at && gpus[at - 1].address > gpu.address; at--) gpus[at] = gpus[at - 1];
    gpus[at] = gpu;
  }
  free(processors);
  return status;
}

// The lock is held.
static inline nvmlReturn_t hipbuild_nvml_start(void) {
  enum { amd_gpus = 2 };
  if (!hipbuild_nvml.library && !(hipbuild_nvml.library = hipbuild_nvml_open())) {
    hipbuild_unsupported(
        "NVML needs libamd_smi.so, from the package amd-smi-lib (AMD's repositories) or "
        "libamd-smi-dev (Debian, Ubuntu), and it cannot be loaded");
    return NVML_ERROR_DRIVER_NOT_LOADED;
  }
  hipbuild_nvml.count = 0;
  uint32_t count = 0;
  if (HIPBUILD_SMI(init, (uint64_t), amd_gpus) ||
      HIPBUILD_SMI(get_socket_handles, (uint32_t*, void**), &count, NULL) || !count)
    return NVML_ERROR_DRIVER_NOT_LOADED;
  void** sockets = (void**)calloc(count, sizeof *sockets);
  if (!sockets) return NVML_ERROR_MEMORY;
  nvmlReturn_t status = HIPBUILD_SMI(get_socket_handles, (uint32_t*, void**), &count, sockets);
  for (uint32_t each = 0; each < count && !status; each++)
    status = hipbuild_nvml_add_socket(sockets[each]);
  free(sockets);
  return status || hipbuild_nvml.count ? status : NVML_ERROR_DRIVER_NOT_LOADED;
}

static inline nvmlReturn_t nvmlInit_v2(void) {
  pthread_mutex_lock(&hipbuild_nvml.lock);
  const nvmlReturn_t status = hipbuild_nvml.users ? NVML_SUCCESS : hipbuild_nvml_start();
  if (!status) __atomic_add_fetch(&hipbuild_nvml.users, 1, __ATOMIC_RELEASE);
  pthread_mutex_unlock(&hipbuild_nvml.lock);
  return status;
}

static inline nvmlReturn_t nvmlInit(void) { return nvmlInit_v2(); }

static inline nvmlReturn_t nvmlInitWithFlags(unsigned flags) {
  (void)flags;
  return nvmlInit_v2();
}

// AMD SMI stays up. Not every release counts its users, and PyTorch may be one.
static inline nvmlReturn_t nvmlShutdown(void) {
  pthread_mutex_lock(&hipbuild_nvml.lock);
  const unsigned users = hipbuild_nvml.users;
  if (users) __atomic_sub_fetch(&hipbuild_nvml.users, 1, __ATOMIC_RELEASE);
  pthread_mutex_unlock(&hipbuild_nvml.lock);
  return users ? NVML_SUCCESS : NVML_ERROR_UNINITIALIZED;
}

static inline nvmlReturn_t hipbuild_nvml_check(int are_arguments_valid) {
  if (!__atomic_load_n(&hipbuild_nvml.users, __ATOMIC_ACQUIRE)) return NVML_ERROR_UNINITIALIZED;
  return are_arguments_valid ? NVML_SUCCESS : NVML_ERROR_INVALID_ARGUMENT;
}

// A handle is a GPU's index plus 1, so it is good in each library of a program.
static inline nvmlReturn_t hipbuild_nvml_check_device(nvmlDevice_t device, int are_others_valid) {
  HIPBUILD_NVML_TRY(hipbuild_nvml_check(are_others_valid));
  return hipbuild_nvml_check((uintptr_t)device - 1 < hipbuild_nvml.count);
}

static inline void* hipbuild_nvml_processor(nvmlDevice_t device) {
  return hipbuild_nvml.gpus[(uintptr_t)device - 1].processor;
}

static inline nvmlReturn_t hipbuild_nvml_copy(const char* text, char* buffer, unsigned size) {
  if (strlen(text) >= size) return NVML_ERROR_INSUFFICIENT_SIZE;
  strcpy(buffer, text);
  return NVML_SUCCESS;
}

static inline nvmlReturn_t nvmlDeviceGetCount_v2(unsigned* count) {
  HIPBUILD_NVML_TRY(hipbuild_nvml_check(count != NULL));
  *count = hipbuild_nvml.count;
  return NVML_SUCCESS;
}

static inline nvmlReturn_t nvmlDeviceGetCount(unsigned* count) {
  return nvmlDeviceGetCount_v2(count);
}

static inline nvmlReturn_t nvmlDeviceGetHandleByIndex_v2(unsigned index, nvmlDevice_t* device) {
  const nvmlDevice_t handle = (nvmlDevice_t)((uintptr_t)index + 1);
  HIPBUILD_NVML_TRY(hipbuild_nvml_check_device(handle, device != NULL));
  *device = handle;
  return NVML_SUCCESS;
}

static inline nvmlReturn_t nvmlDeviceGetHandleByIndex(unsigned index, nvmlDevice_t* device) {
  return nvmlDeviceGetHandleByIndex_v2(index, device);
}

static inline nvmlReturn_t nvmlDeviceGetIndex(nvmlDevice_t device, unsigned* index) {
  HIPBUILD_NVML_TRY(hipbuild_nvml_check_device(device, index != NULL));
  *index = (unsigned)((uintptr_t)device - 1);
  return NVML_SUCCESS;
}

// The domain and the function may be left out.
static inline nvmlReturn_t nvmlDeviceGetHandleByPciBusId_v2(const char* id, nvmlDevice_t* device) {
  HIPBUILD_NVML_TRY(hipbuild_nvml_check(id && device));
  unsigned domain = 0, bus = 0, slot = 0, function = 0;
  const int has_domain = strchr(id, ':') != strrchr(id, ':');
  const int is_read = has_domain ? sscanf(id, "%x:%x:%x.%x", &domain, &bus, &slot, &function) >= 3
                                 : sscanf(id, "%x:%x.%x", &bus, &slot, &function) >= 2;
  if (!is_read || bus > 255 || slot > 31 || function > 7) return NVML_ERROR_INVALID_ARGUMENT;
  const uint64_t address = (uint64_t)domain << 16 | bus << 8 | slot << 3 | function;
  for (unsigned at = 0; at < hipbuild_nvml.count; at++)
    if (hipbuild_nvml.gpus[at].address == address) return nvmlDeviceGetHandleByIndex_v2(at, device);
  return NVML_ERROR_NOT_FOUND;
}

static inline nvmlReturn_t nvmlDeviceGetHandleByPciBusId(const char* id, nvmlDevice_t* device) {
  return nvmlDeviceGetHandleByPciBusId_v2(id, device);
}

static inline nvmlReturn_t nvmlDeviceGetPciInfo_v3(nvmlDevice_t device, nvmlPciInfo_t* info) {
  HIPBUILD_NVML_TRY(hipbuild_nvml_check_device(device, info != NULL));
  enum { amd = 0x1002 };
  const uint64_t address = hipbuild_nvml.gpus[(uintptr_t)device - 1].address;
  uint16_t model = 0;
  HIPBUILD_NVML_TRY(
      HIPBUILD_SMI(get_gpu_id, (void*, uint16_t*), hipbuild_nvml_processor(device), &model));
  memset(info, 0, sizeof *info);
  info->domain = (unsigned)(address >> 16);
  info->bus = address >> 8 & 255, info->device = address >> 3 & 31;
  info->pciDeviceId = (unsigned)model << 16 | amd;
  const unsigned function = address & 7;
  sprintf(info->busId, "%08X:%02X:%02X.%X", info->domain, info->bus, info->device, function);
  sprintf(info->busIdLegacy, "%04X%s", info->domain & 0xffff, info->busId + 8);
  return NVML_SUCCESS;
}

static inline nvmlReturn_t nvmlDeviceGetPciInfo(nvmlDevice_t device, nvmlPciInfo_t* info) {
  return nvmlDeviceGetPciInfo_v3(device, info);
}

static inline void hipbuild_nvml_spell_uuid(const unsigned char bytes[16], char text[41]) {
  text += sprintf(text, "GPU");
  for (int at = 0; at < 16; at++)
    text += sprintf(text, at == 0 || (at >= 4 && at <= 10 && at % 2 == 0) ? "-%02x" : "%02x",
                    bytes[at]);
}

// Programs match this against the runtime's, whose 16 bytes on AMD are the hexadecimal digits of
// a serial number. AMD SMI's own UUID serves if it does not tell those.
static inline nvmlReturn_t nvmlDeviceGetUUID(nvmlDevice_t device, char* uuid, unsigned size) {
  HIPBUILD_NVML_TRY(hipbuild_nvml_check_device(device, uuid != NULL));
  void* processor = hipbuild_nvml_processor(device);
  hipbuild_smi_answer answer = {{0}};
  char text[64] = "GPU-", digits[17];
  unsigned long long serial = 0;
  unsigned room = sizeof text - sizeof "GPU-";
  if (!HIPBUILD_SMI(get_gpu_enumeration_info, (void*, void*), processor, &answer) &&
      sscanf(answer.text + 16, "GPU-%16llx", &serial) == 1 && serial) {
    sprintf(digits, "%016llx", serial);
    hipbuild_nvml_spell_uuid((const unsigned char*)digits, text);
  } else {
    HIPBUILD_NVML_TRY(
        HIPBUILD_SMI(get_gpu_device_uuid, (void*, unsigned*, char*), processor, &room, text + 4));
  }
  return hipbuild_nvml_copy(text, uuid, size);
}

static inline nvmlReturn_t nvmlDeviceGetHandleByUUID(const char* uuid, nvmlDevice_t* device) {
  HIPBUILD_NVML_TRY(hipbuild_nvml_check(uuid && device));
  for (unsigned at = 0; at < hipbuild_nvml.count; at++) {
    char own[NVML_DEVICE_UUID_BUFFER_SIZE];
    if (!nvmlDeviceGetUUID((nvmlDevice_t)((uintptr_t)at + 1), own, sizeof own) &&
        !strcmp(own, uuid))
      return nvmlDeviceGetHandleByIndex_v2(at, device);
  }
  return NVML_ERROR_NOT_FOUND;
}

#if HIPBUILD_CUDA_VERSION >= 12090
static inline nvmlReturn_t nvmlDeviceGetHandleByUUIDV(const nvmlUUID_t* uuid,
                                                      nvmlDevice_t* device) {
  HIPBUILD_NVML_TRY(hipbuild_nvml_check(uuid && device));
  if (uuid->version != nvmlUUID_v1) return NVML_ERROR_ARGUMENT_VERSION_MISMATCH;
  if (uuid->type == NVML_UUID_TYPE_ASCII) return nvmlDeviceGetHandleByUUID(uuid->value.str, device);
  if (uuid->type != NVML_UUID_TYPE_BINARY) return NVML_ERROR_INVALID_ARGUMENT;
  char text[41];
  hipbuild_nvml_spell_uuid(uuid->value.bytes, text);
  return nvmlDeviceGetHandleByUUID(text, device);
}
#endif
