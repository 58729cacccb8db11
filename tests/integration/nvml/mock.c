// Stands in for AMD SMI, with its real header. It has a Radeon, and two MI300s in one socket.
// With OLD, it has what ROCm 6.2's library has and lays out otherwise.
#include <amd_smi/amdsmi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  const char *name, *hip_uuid;
  unsigned domain, bus, function;
  int is_radeon;
} Gpu;

static Gpu gpus[] = {{"AMD Radeon RX 7900 XTX", "GPU-XX", 1, 0x03, 0, 1},
                     {"AMD Instinct MI300X", "GPU-00112233aabbccdd", 0, 0xc1, 1, 0},
                     {"AMD Instinct MI300X", "GPU-f0112233aabbccdd", 0, 0xc1, 0, 0}};

#define GPU ((Gpu*)gpu)
#define QUERY(name, ...) amdsmi_status_t amdsmi_get_##name(amdsmi_processor_handle gpu, __VA_ARGS__)
#define DONE return AMDSMI_STATUS_SUCCESS
#define UNLESS(condition) \
  if (!(condition)) return AMDSMI_STATUS_NOT_SUPPORTED

amdsmi_status_t amdsmi_init(uint64_t flags) {
  UNLESS(flags == AMDSMI_INIT_AMD_GPUS);
  DONE;
}

amdsmi_status_t amdsmi_get_socket_handles(uint32_t* count, amdsmi_socket_handle* sockets) {
  *count = getenv("NO_GPUS") ? 0 : 2;
  if (sockets) sockets[0] = gpus, sockets[1] = gpus + 1;
  DONE;
}

QUERY(processor_handles, uint32_t* count, amdsmi_processor_handle* processors) {
  *count = GPU->is_radeon ? 1 : 2;
  for (uint32_t at = 0; processors && at < *count; at++) processors[at] = GPU + at;
  DONE;
}

QUERY(gpu_device_bdf, amdsmi_bdf_t* bdf) {
  *bdf = (amdsmi_bdf_t){.bdf = {GPU->function, 2, GPU->bus, GPU->domain}};
  DONE;
}

QUERY(gpu_id, uint16_t* id) {
  *id = GPU->is_radeon ? 0x744c : 0x74a1;
  DONE;
}

QUERY(gpu_device_uuid, unsigned* size, char* uuid) {
  UNLESS(*size >= AMDSMI_GPU_UUID_SIZE);
  sprintf(uuid, "%02xff744c-0000-1000-8000-00000000000%d", GPU->bus, GPU->function);
  DONE;
}

QUERY(gpu_asic_info, amdsmi_asic_info_t* info) {
  memset(info, 0xff, sizeof *info);
  strcpy(info->market_name, GPU->name);
  DONE;
}

QUERY(gpu_memory_total, amdsmi_memory_type_t type, uint64_t* bytes) {
  UNLESS(type == AMDSMI_MEM_TYPE_VRAM);
  *bytes = (GPU->is_radeon ? 24ull : 192ull) << 30;
  DONE;
}

QUERY(gpu_memory_usage, amdsmi_memory_type_t type, uint64_t* bytes) {
  UNLESS(type == AMDSMI_MEM_TYPE_VRAM);
  *bytes = 5ull << 30;
  DONE;
}

QUERY(gpu_activity, amdsmi_engine_usage_t* usage) {
  *usage = (amdsmi_engine_usage_t){.gfx_activity = 80, .umc_activity = 30, .mm_activity = 0xffff};
  DONE;
}

QUERY(temp_metric, amdsmi_temperature_type_t sensor, amdsmi_temperature_metric_t metric,
      int64_t* degrees) {
  const int is_hot_spot = sensor == AMDSMI_TEMPERATURE_TYPE_HOTSPOT;
  UNLESS(is_hot_spot || (GPU->is_radeon && sensor == AMDSMI_TEMPERATURE_TYPE_EDGE));
  *degrees = 5 * is_hot_spot + 50 * (metric == AMDSMI_TEMP_CURRENT) +
             95 * (metric == AMDSMI_TEMP_CRITICAL) + 105 * (metric == AMDSMI_TEMP_EMERGENCY);
  DONE;
}

QUERY(gpu_fan_speed, uint32_t fan, int64_t* speed) {
  UNLESS(GPU->is_radeon && !fan);
  *speed = 102;
  DONE;
}

QUERY(gpu_fan_speed_max, uint32_t fan, uint64_t* speed) {
  *speed = 255;
  DONE;
}

QUERY(power_info, amdsmi_power_info_t* info) {
  const uint32_t current = GPU->is_radeon ? 0xffff : 400, average = GPU->is_radeon ? 90 : 0xffff;
#ifdef OLD
  memcpy(info, (uint32_t[]){current, average, 900, 900}, 16);
#else
  *info = (amdsmi_power_info_t){
      .socket_power = -1, .current_socket_power = current, .average_socket_power = average};
#endif
  DONE;
}

#ifdef OLD
enum { version = 24, watt = 1 };
#else
enum { version = AMDSMI_LIB_VERSION_MAJOR, watt = 1000000 };

QUERY(gpu_enumeration_info, amdsmi_enumeration_info_t* info) {
  strcpy(info->hip_uuid, GPU->hip_uuid);
  DONE;
}
#endif

amdsmi_status_t amdsmi_get_lib_version(amdsmi_version_t* answer) {
  answer->major = version;
  DONE;
}

QUERY(power_cap_info, uint32_t sensor, amdsmi_power_cap_info_t* info) {
  *info = (amdsmi_power_cap_info_t){.power_cap = 700 * watt,
                                    .default_power_cap = 725000000,
                                    .dpm_cap = 2,
                                    .max_power_cap = 750000000};
  DONE;
}

QUERY(clock_info, amdsmi_clk_type_t type, amdsmi_clk_info_t* info) {
  const uint32_t most = 2100 * (type == AMDSMI_CLK_TYPE_GFX) + 1300 * (type == AMDSMI_CLK_TYPE_MEM);
  *info = (amdsmi_clk_info_t){.clk = most - 100, .min_clk = 500, .max_clk = most};
  if (type == AMDSMI_CLK_TYPE_VCLK0) info->clk = 0xffff;
  DONE;
}
