// A TLAB is a piece of Eden that one thread allocates from, before any rule of its collector is
// asked. All of it counts as used from the moment that the thread takes it.
#pragma once

#include <optional>

#include "tenure/model/trace.hpp"

namespace tenure {

struct Cell;
struct Config;
struct Heap;

struct Tlab {
  std::optional<std::size_t> rest;  // the filler among Eden's cells that is still to be used
  Bytes filled = 0;                 // with objects
  Bytes waste_limit = 0;            // a TLAB with more room than this is too good to give up

  // What sizes the next one.
  bool was_taken = false;  // since the last collection
  Bytes allocated = 0;     // by the thread since then, in any space
  float share = 0;         // the thread's share of Eden, on average
  std::uint64_t samples = 0;
  Bytes desired = 0;

  bool operator==(const Tlab&) const = default;
};

// Gives an empty heap the TLAB of a thread that has allocated this much garbage.
void start_tlab(const Config& config, Heap& heap, Bytes garbage);

// Places the object, unless it must be allocated outside a TLAB, by the collector's rules.
bool allocate_in_tlab(const Config& config, Heap& heap, const Cell& object, Trace& trace);

// A collection is about to start. It takes the TLAB away, and sizes the next by the use of Eden.
void retire_tlab(const Config& config, Heap& heap);

// What the TLAB has room for, and what a new one needs of Eden to take an object.
Bytes free_in_tlab(const Config& config, const Heap& heap);
Bytes least_tlab(const Config& config, Bytes size);

}  // namespace tenure
