// Reports a call that AMD cannot serve. Its caller may well ignore the status.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HIPBUILD_RARE static inline __attribute__((cold))
// One for the process, whichever of its libraries and languages asks.
#define HIPBUILD_PROCESS_WIDE __attribute__((weak, visibility("default")))

struct hipbuild_said {
  struct hipbuild_said* next;  // The text follows: the library that had it may be unloaded.
};

HIPBUILD_PROCESS_WIDE struct hipbuild_said* hipbuild_all_said;

// Says each reason once.
HIPBUILD_RARE void hipbuild_unsupported(const char* why) {
  const size_t size = strlen(why) + 1;
  struct hipbuild_said* first = __atomic_load_n(&hipbuild_all_said, __ATOMIC_ACQUIRE);
  struct hipbuild_said* added = NULL;
  do {
    for (const struct hipbuild_said* said = first; said; said = said->next) {
      if (!strcmp((const char*)(said + 1), why)) {
        free(added);
        return;
      }
    }
    if (!added && !(added = (struct hipbuild_said*)malloc(sizeof *added + size))) break;
    memcpy(added + 1, why, size);
    added->next = first;
  } while (!__atomic_compare_exchange_n(&hipbuild_all_said, &first, added, 0, __ATOMIC_RELEASE,
                                        __ATOMIC_ACQUIRE));
  fprintf(stderr, "hipbuild: error: %s, so the call fails\n", why);
}
