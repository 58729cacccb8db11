// Decides which lanes of a wave go on, in code that hipbuild/ir/turns.py has cut at each place
// where they may wait. Every lane that is still in that code is active here.
//
// It is compiled on its own, with no header, for the files that need it.

using lanes = unsigned long long;

#define DEVICE __attribute__((device))
#define HELPER static inline __attribute__((device, always_inline))

// As in turns.py. Each kind of meeting has a number from `meeting` up.
enum waits_for { nothing, barrier, own_warp, own_wave, meeting };
// As in meetings.h.
constexpr int first_vote = meeting + 16;

extern "C" DEVICE lanes hipbuild_ballot(bool);

HELPER int own_lane() { return __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0)); }
HELPER int lowest(lanes some) { return __builtin_ctzll(some); }
HELPER int of_lane(int value, int lane) { return __builtin_amdgcn_ds_bpermute(lane << 2, value); }

HELPER lanes of_lane(lanes value, int lane) {
  return unsigned(of_lane(int(value), lane)) | lanes(of_lane(int(value >> 32), lane)) << 32;
}

// The run of `width` lanes that holds the caller.
HELPER lanes own_run(int width) { return width == 64 ? ~0ull : 0xffffffffull << (own_lane() & 32); }

// The lanes, among some, whose site comes first in the code.
HELPER lanes earliest(lanes some, int site) {
  int first = 0x7fffffff;
  for (lanes pending = hipbuild_ballot(true); pending != 0;) {
    const int other = of_lane(site, lowest(pending));
    const lanes there = hipbuild_ballot(site == other);
    if ((there & some) != 0 && other < first) first = other;
    pending &= ~there;
  }
  return hipbuild_ballot(site == first) & some;
}

// Whether two lanes of one run of `span` differ in `way`.
extern "C" DEVICE bool hipbuild_parts(lanes way, int span) {
  const int leader = lowest(hipbuild_ballot(true) & own_run(span));
  return hipbuild_ballot(way != of_lane(way, leader)) != 0;
}

// `order` has a row of bits for each site: those whose lanes may yet come to it.
extern "C" DEVICE bool hipbuild_take_turn(int site, int waits, lanes mask, int first, int second,
                                          int width, int sites, const unsigned char* order,
                                          lanes* answer) {
  const lanes present = hipbuild_ballot(true), warp = own_run(width), self = 1ull << own_lane();
  if (hipbuild_ballot(waits == barrier) == present) {
    __builtin_amdgcn_s_barrier();
    return true;
  }

  bool goes = waits == nothing;
  mask = mask << lowest(warp) & warp;
  for (lanes pending = hipbuild_ballot(waits >= meeting); pending != 0;) {
    const int leader = lowest(pending);
    const bool alike = (waits == of_lane(waits, leader)) & (mask == of_lane(mask, leader));
    const lanes met = hipbuild_ballot(alike);
    if (alike) goes = (mask & present & ~met) == 0;
    pending &= ~met;
  }

  for (lanes pending = hipbuild_ballot(waits == own_warp || waits == own_wave); pending != 0;) {
    const int goal = of_lane(site, lowest(pending)), bit = goal * sites + site;
    const lanes coming = hipbuild_ballot(order[bit / 8] >> bit % 8 & 1);
    if (site == goal) goes = (coming & (waits == own_wave ? present : warp)) == 0;
    pending &= ~hipbuild_ballot(site == goal);
  }

  // A mask may name lanes that will never come, which CUDA leaves undefined and programs get away
  // with. So where nothing else can happen, the lanes that are furthest behind go on without them.
  const lanes going = hipbuild_ballot(goes), meets = hipbuild_ballot(waits >= meeting);
  const lanes movable = hipbuild_ballot(waits != barrier);
  const lanes stuck = going == 0 ? movable : (going & warp) == 0 ? meets & warp : 0;
  if (hipbuild_ballot(stuck != 0) != 0) goes |= (earliest(stuck, site) & self) != 0;

  const unsigned word = __builtin_amdgcn_ds_bpermute(first, second);
  const lanes votes = hipbuild_ballot(goes && waits >= first_vote && second != 0);
  *answer = waits >= first_vote ? votes : word;
  return goes;
}
