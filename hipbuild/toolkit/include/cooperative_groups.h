// Cooperative groups, built on hipbuild/warp.h so that they follow the warp mode.
#ifndef _COOPERATIVE_GROUPS_H_
#define _COOPERATIVE_GROUPS_H_

#ifdef __HIP__
#include <hipbuild/groups/blocks.h>
#include <hipbuild/groups/coalesced.h>
#include <hipbuild/groups/partitions.h>
#include <hipbuild/groups/tiles.h>
#endif

#endif
