// Prints what NVML answers, or its status.
#include <nvml.h>
#include <stdio.h>

#define SHOW(label, call, ...)                                            \
  do {                                                                    \
    const nvmlReturn_t status = call;                                     \
    printf("%s: ", label);                                                \
    status ? printf("%s", nvmlErrorString(status)) : printf(__VA_ARGS__); \
    puts("");                                                             \
  } while (0)

static unsigned x, y;
static char text[NVML_DEVICE_UUID_V2_BUFFER_SIZE];

static int index_of(nvmlDevice_t device) { return nvmlDeviceGetIndex(device, &y) ? -1 : (int)y; }

static void describe(unsigned index) {
  nvmlDevice_t gpu, found;
  nvmlPciInfo_t pci;
  nvmlMemory_t memory;
  SHOW("index", nvmlDeviceGetHandleByIndex(index, &gpu), "%d", index_of(gpu));
  SHOW("name", nvmlDeviceGetName(gpu, text, sizeof text), "%s", text);
  SHOW("uuid", nvmlDeviceGetUUID(gpu, text, sizeof text), "%s", text);
  SHOW("by uuid", nvmlDeviceGetHandleByUUID(text, &found), "%d", index_of(found));
  SHOW("pci", nvmlDeviceGetPciInfo(gpu, &pci), "%s %s %x", pci.busId, pci.busIdLegacy,
       pci.pciDeviceId);
  SHOW("by pci", nvmlDeviceGetHandleByPciBusId(pci.busId, &found), "%d", index_of(found));
  SHOW("memory", nvmlDeviceGetMemoryInfo(gpu, &memory), "%llu %llu %llu", memory.total >> 30,
       memory.used >> 30, memory.free >> 30);
  SHOW("heat", nvmlDeviceGetTemperature(gpu, NVML_TEMPERATURE_GPU, &x), "%u", x);
  SHOW("slowdown", nvmlDeviceGetTemperatureThreshold(gpu, NVML_TEMPERATURE_THRESHOLD_SLOWDOWN, &x),
       "%u", x);
  SHOW("fan", nvmlDeviceGetFanSpeed(gpu, &x), "%u", x);
  SHOW("power", nvmlDeviceGetPowerUsage(gpu, &x), "%u", x);
}

static void ask_the_rest(nvmlDevice_t gpu) {
  int major, minor;
  nvmlUtilization_t load;
  nvmlBrandType_t brand;
  nvmlEnableState_t state;
  nvmlValueType_t type;
  nvmlSample_t sample;
  nvmlMemory_v2_t memory = {0};
  nvmlTemperature_t heat = {nvmlTemperature_v1, NVML_TEMPERATURE_GPU, 0};
  nvmlUUID_t uuid = {nvmlUUID_v1, NVML_UUID_TYPE_BINARY, {"00112233aabbccdd"}};
  nvmlFieldValue_t fields[] = {{.fieldId = NVML_FI_DEV_NVLINK_LINK_COUNT, .value.uiVal = 9},
                               {.fieldId = NVML_FI_DEV_C2C_LINK_COUNT}};
  SHOW("load", nvmlDeviceGetUtilizationRates(gpu, &load), "%u %u", load.gpu, load.memory);
  x = 8;
  SHOW("samples", nvmlDeviceGetSamples(gpu, NVML_GPU_UTILIZATION_SAMPLES, 0, &type, &x, &sample),
       "%u %u", x, sample.sampleValue.uiVal);
  SHOW("unversioned", nvmlDeviceGetMemoryInfo_v2(gpu, &memory), "?");
  memory.version = nvmlMemory_v2;
  SHOW("versioned", nvmlDeviceGetMemoryInfo_v2(gpu, &memory), "%llu", memory.free >> 30);
  SHOW("heat", nvmlDeviceGetTemperatureV(gpu, &heat), "%d", heat.temperature);
  SHOW("limit", nvmlDeviceGetPowerManagementLimit(gpu, &x), "%u", x);
  SHOW("default", nvmlDeviceGetPowerManagementDefaultLimit(gpu, &x), "%u", x);
  SHOW("range", nvmlDeviceGetPowerManagementLimitConstraints(gpu, &x, &y), "%u %u", x, y);
  SHOW("clock", nvmlDeviceGetClockInfo(gpu, NVML_CLOCK_SM, &x), "%u", x);
  SHOW("memory's most", nvmlDeviceGetMaxClockInfo(gpu, NVML_CLOCK_MEM, &x), "%u", x);
  SHOW("video", nvmlDeviceGetClock(gpu, NVML_CLOCK_VIDEO, NVML_CLOCK_ID_CURRENT, &x), "%u", x);
  SHOW("capability", nvmlDeviceGetCudaComputeCapability(gpu, &major, &minor), "%d.%d", major,
       minor);
  SHOW("is Ampere", nvmlDeviceGetArchitecture(gpu, &x), "%d", x == NVML_DEVICE_ARCH_AMPERE);
  SHOW("brand", nvmlDeviceGetBrand(gpu, &brand), "%d", brand);
  SHOW("cuda", nvmlSystemGetCudaDriverVersion(&major), "%d", major);
  SHOW("driver", nvmlSystemGetDriverVersion(text, sizeof text), "%s", text);
  SHOW("nvlink", nvmlDeviceGetNvLinkState(gpu, 0, &state), "?");
  SHOW("mig", nvmlDeviceGetMigMode(gpu, &x, &y), "?");
  SHOW("migs", nvmlDeviceGetMaxMigDeviceCount(gpu, &x), "%u", x);
  SHOW("fields", nvmlDeviceGetFieldValues(gpu, 2, fields), "%d %u %d", fields[0].nvmlReturn,
       fields[0].value.uiVal, fields[1].nvmlReturn);
  SHOW("small buffer", nvmlDeviceGetName(gpu, text, 19), "?");
  SHOW("no output", nvmlDeviceGetPowerUsage(gpu, NULL), "?");
  SHOW("no handle", nvmlDeviceGetPowerUsage(NULL, &x), "?");
  SHOW("past the end", nvmlDeviceGetHandleByIndex(3, &gpu), "?");
  SHOW("short address", nvmlDeviceGetHandleByPciBusId("c1:02.1", &gpu), "%d", index_of(gpu));
  SHOW("other address", nvmlDeviceGetHandleByPciBusId("0000:03:02.0", &gpu), "?");
  SHOW("no address", nvmlDeviceGetHandleByPciBusId("first", &gpu), "?");
  SHOW("runtime's uuid", nvmlDeviceGetHandleByUUIDV(&uuid, &gpu), "%d", index_of(gpu));
}

int main(void) {
  nvmlDevice_t gpu;
  SHOW("too early", nvmlDeviceGetCount(&x), "?");
  SHOW("start", nvmlInit(), "yes");
  if (nvmlInitWithFlags(NVML_INIT_FLAG_NO_ATTACH)) return 0;
  SHOW("count", nvmlDeviceGetCount(&x), "%u", x);
  describe(1), describe(2);
  nvmlShutdown(), nvmlDeviceGetHandleByIndex(0, &gpu);
  ask_the_rest(gpu);
  nvmlShutdown();
  SHOW("too late", nvmlDeviceGetPowerUsage(gpu, &x), "?");
  SHOW("once too often", nvmlShutdown(), "?");
  nvmlInit();
  SHOW("again", nvmlDeviceGetCount(&x), "%u", x);
}
