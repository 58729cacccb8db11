// NVTX's marks and ranges. They reach ROCTx when a profiler has loaded it, and need no library.
//
// ROCTx knows only narrow text: domains, categories, colours, payloads and names are dropped.
#pragma once

static void hipbuild_tx_mark(const char*) __attribute__((weakref("roctxMarkA")));
static int hipbuild_tx_push(const char*) __attribute__((weakref("roctxRangePushA")));
static int hipbuild_tx_pop(void) __attribute__((weakref("roctxRangePop")));
static uint64_t hipbuild_tx_start(const char*) __attribute__((weakref("roctxRangeStartA")));
static void hipbuild_tx_stop(uint64_t) __attribute__((weakref("roctxRangeStop")));

static inline const char* hipbuild_tx_text(const nvtxEventAttributes_t* event) {
  const int narrow = event->messageType == NVTX_MESSAGE_TYPE_ASCII ||
                     event->messageType == NVTX_MESSAGE_TYPE_REGISTERED;
  return narrow && event->message.ascii ? event->message.ascii : "";
}

static inline void nvtxMarkA(const char* text) {
  if (hipbuild_tx_mark) hipbuild_tx_mark(text);
}

static inline int nvtxRangePushA(const char* text) {
  return hipbuild_tx_push ? hipbuild_tx_push(text) : NVTX_NO_PUSH_POP_TRACKING;
}

static inline int nvtxRangePop(void) {
  return hipbuild_tx_pop ? hipbuild_tx_pop() : NVTX_NO_PUSH_POP_TRACKING;
}

static inline nvtxRangeId_t nvtxRangeStartA(const char* text) {
  return hipbuild_tx_start ? hipbuild_tx_start(text) : 0;
}

static inline void nvtxRangeEnd(nvtxRangeId_t range) {
  if (hipbuild_tx_stop) hipbuild_tx_stop(range);
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

static inline void nvtxMarkW(const wchar_t* text) { nvtxMarkA(""); }
static inline int nvtxRangePushW(const wchar_t* text) { return nvtxRangePushA(""); }
static inline nvtxRangeId_t nvtxRangeStartW(const wchar_t* text) { return nvtxRangeStartA(""); }

static inline void nvtxMarkEx(const nvtxEventAttributes_t* event) {
  nvtxMarkA(hipbuild_tx_text(event));
}

static inline int nvtxRangePushEx(const nvtxEventAttributes_t* event) {
  return nvtxRangePushA(hipbuild_tx_text(event));
}

static inline nvtxRangeId_t nvtxRangeStartEx(const nvtxEventAttributes_t* event) {
  return nvtxRangeStartA(hipbuild_tx_text(event));
}

static inline nvtxDomainHandle_t nvtxDomainCreateA(const char* name) { return NULL; }
static inline nvtxDomainHandle_t nvtxDomainCreateW(const wchar_t* name) { return NULL; }
static inline void nvtxDomainDestroy(nvtxDomainHandle_t domain) {}

static inline void nvtxDomainMarkEx(nvtxDomainHandle_t domain, const nvtxEventAttributes_t* event) {
  nvtxMarkEx(event);
}

static inline int nvtxDomainRangePushEx(nvtxDomainHandle_t domain,
                                        const nvtxEventAttributes_t* event) {
  return nvtxRangePushEx(event);
}

static inline int nvtxDomainRangePop(nvtxDomainHandle_t domain) { return nvtxRangePop(); }

static inline nvtxRangeId_t nvtxDomainRangeStartEx(nvtxDomainHandle_t domain,
                                                   const nvtxEventAttributes_t* event) {
  return nvtxRangeStartEx(event);
}

static inline void nvtxDomainRangeEnd(nvtxDomainHandle_t domain, nvtxRangeId_t range) {
  nvtxRangeEnd(range);
}

// The handle points to the text, which lives as long as the program.
static inline nvtxStringHandle_t nvtxDomainRegisterStringA(nvtxDomainHandle_t domain,
                                                           const char* text) {
  return hipbuild_tx_mark ? (nvtxStringHandle_t)__builtin_strdup(text) : NULL;
}

static inline nvtxStringHandle_t nvtxDomainRegisterStringW(nvtxDomainHandle_t domain,
                                                           const wchar_t* text) {
  return NULL;
}

static inline nvtxResourceHandle_t nvtxDomainResourceCreate(nvtxDomainHandle_t domain,
                                                            nvtxResourceAttributes_t* resource) {
  return NULL;
}

static inline void nvtxDomainResourceDestroy(nvtxResourceHandle_t resource) {}
static inline void nvtxInitialize(const void* reserved) {}
static inline void nvtxNameCategoryA(uint32_t category, const char* name) {}
static inline void nvtxNameCategoryW(uint32_t category, const wchar_t* name) {}
static inline void nvtxDomainNameCategoryA(nvtxDomainHandle_t domain, uint32_t category,
                                           const char* name) {}
static inline void nvtxDomainNameCategoryW(nvtxDomainHandle_t domain, uint32_t category,
                                           const wchar_t* name) {}
static inline void nvtxNameOsThreadA(uint32_t thread, const char* name) {}
static inline void nvtxNameOsThreadW(uint32_t thread, const wchar_t* name) {}

#pragma GCC diagnostic pop

#ifdef UNICODE
#define HIPBUILD_TX(function) function##W
#else
#define HIPBUILD_TX(function) function##A
#endif
#define nvtxMark HIPBUILD_TX(nvtxMark)
#define nvtxRangePush HIPBUILD_TX(nvtxRangePush)
#define nvtxRangeStart HIPBUILD_TX(nvtxRangeStart)
#define nvtxDomainCreate HIPBUILD_TX(nvtxDomainCreate)
#define nvtxDomainRegisterString HIPBUILD_TX(nvtxDomainRegisterString)
#define nvtxDomainNameCategory HIPBUILD_TX(nvtxDomainNameCategory)
#define nvtxNameCategory HIPBUILD_TX(nvtxNameCategory)
#define nvtxNameOsThread HIPBUILD_TX(nvtxNameOsThread)
#define nvtxNameCudaDevice HIPBUILD_TX(nvtxNameCudaDevice)
#define nvtxNameCudaStream HIPBUILD_TX(nvtxNameCudaStream)
#define nvtxNameCudaEvent HIPBUILD_TX(nvtxNameCudaEvent)
#define nvtxNameCuDevice HIPBUILD_TX(nvtxNameCuDevice)
#define nvtxNameCuContext HIPBUILD_TX(nvtxNameCuContext)
#define nvtxNameCuStream HIPBUILD_TX(nvtxNameCuStream)
#define nvtxNameCuEvent HIPBUILD_TX(nvtxNameCuEvent)
