// Driving the collector. It starts in generational mode.
#include <algorithm>
#include <climits>
#include <utility>

#include "adapter.hpp"

namespace tenure::lua {
namespace {

enum Knob : std::uint32_t { mode, pause, step_multiplier, step_size, minor, major, collector };

constexpr const char* modes[] = {"generational", "incremental", nullptr};
constexpr const char* states[] = {"running", "stopped", nullptr};

#if LUA_VERSION_NUM == 504
using Work = int;  // kilobytes

// A parameter is set along with its mode, so those of the other mode wait. 0 leaves one as it is.
int apply_knobs(const Heap& heap) {
  const auto& value = heap.knobs;
  return heap.is_incremental
             ? lua_gc(heap.lua, LUA_GCINC, value[pause], value[step_multiplier], value[step_size])
             : lua_gc(heap.lua, LUA_GCGEN, value[minor], value[major]);
}

// A pause below 100 only starts the next cycle at once. After a major collection that freed little,
// the generational mode goes by an estimate, of which the manual promises nothing.
int pace_of(const Heap& heap) {
  if (heap.is_incremental) return std::max(heap.pause, 100);
  if (shared_by(heap.main).bad_major != 0) return 0;
  return 100 + (heap.knobs[minor] != 0 ? heap.knobs[minor] : 20);
}
#else
using Work = std::size_t;  // bytes

int apply_knobs(const Heap& heap) {
  constexpr std::array parameters{
      0, LUA_GCPPAUSE, LUA_GCPSTEPMUL, LUA_GCPSTEPSIZE, LUA_GCPMINORMUL, LUA_GCPMINORMAJOR};
  for (const Knob knob : {pause, step_multiplier, step_size, minor, major}) {
    const int value = heap.knobs[knob];
    if (value == 0) continue;
    lua_gc(heap.lua, LUA_GCPARAM, parameters[knob],
           knob == step_size ? 1 << std::min(value, 18) : value);
  }
  return lua_gc(heap.lua, heap.is_incremental ? LUA_GCINC : LUA_GCGEN);
}

// It goes by an estimate of the marked bytes, which may be more than the heap has.
int pace_of(const Heap& /*heap*/) { return 0; }
#endif

}  // namespace

// The ranges are those of the manual for 5.4. The step size is a power of two.
constexpr tenure_knob knobs[] = {{"mode", modes, 0, 0, false},
                                 {"pause", nullptr, 1, 1000, false},
                                 {"step_multiplier", nullptr, 1, 1000, false},
                                 {"step_size", nullptr, 1, 60, false},
                                 {"minor_multiplier", nullptr, 1, 100, false},
                                 {"major_multiplier", nullptr, 1, 1000, false},
                                 {"collector", states, 0, 0, false},
                                 {}};

constexpr const char* phases[] = {"pause", "propagate", "sweep", nullptr};

void usage(void* context, tenure_usage* out) {
  const Heap& heap = heap_of(context);
  constexpr std::array phase_by_state{1U, 1U, 1U, 2U, 2U, 2U, 2U, 2U, 0U};
  *out = heap.usage;
  out->phase = heap.is_incremental ? phase_by_state.at(shared_by(heap.main).state) : 0;
  out->paced_size = out->footprint_bytes;
  out->pace_percent = heap.is_stopped ? 0 : pace_of(heap);
  out->pace_extra = 4096;  // a finalizer that allocates puts the next step off a little
}

// Since 5.4.4, Lua refuses every request from inside a finalizer.
void set_knob(void* context, std::uint32_t knob, std::uint32_t value) {
  Heap& heap = heap_of(context);
  if (knob == collector) {
    if (lua_gc(heap.lua, value == 0 ? LUA_GCRESTART : LUA_GCSTOP) >= 0)
      heap.is_stopped = value != 0;
    return;
  }
  const int earlier = std::exchange(heap.knobs.at(knob), static_cast<int>(value));
  heap.is_incremental = heap.knobs[mode] != 0;
  if (apply_knobs(heap) < 0) heap.knobs.at(knob) = earlier;
  heap.is_incremental = heap.knobs[mode] != 0;
  if (heap.is_incremental && heap.knobs[pause] != 0) heap.pause = heap.knobs[pause];
  heap.count_collection();
}

void step(void* context, std::uint32_t work) {
  Heap& heap = heap_of(context);
  lua_gc(heap.lua, LUA_GCSTEP, static_cast<Work>(std::min<std::uint32_t>(work, INT_MAX)));
  heap.count_collection();
}

// In incremental mode, a minor collection is the rest of the cycle. Lua ignores a request from
// inside a finalizer.
void collect(void* context, tenure_collection kind) {
  Heap& heap = heap_of(context);
  if (kind == TENURE_FULL) {
    lua_gc(heap.lua, LUA_GCCOLLECT);
  } else {
    while (lua_gc(heap.lua, LUA_GCSTEP, Work{0}) == 0 && heap.is_incremental) continue;
  }
  heap.count_collection();
}

}  // namespace tenure::lua
