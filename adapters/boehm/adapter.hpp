// What the files of the Boehm subject share. A tenure_ref is an object's address.
#pragma once

#include <gc/gc.h>
#include <gc/gc_typed.h>

#include <array>
#include <cstdint>
#include <vector>

#include "tenure/subject.h"

namespace tenure::boehm {

constexpr std::uint32_t most_typed_refs = 200;

// The objects that no collection has found dead.
class Census {
 public:
  void add(tenure_ref object);
  [[nodiscard]] bool has(tenure_ref ref) const;
  void drop_unmarked();

 private:
  std::vector<tenure_ref> objects_;
  std::vector<bool> starts_;  // for each 16 bytes of memory
};

// In memory from malloc, which Boehm does not scan.
struct Heap {
  const tenure_config& config;
  Census census;
  tenure_ref* variables = nullptr;
  tenure_ref* weak_roots = nullptr;
  tenure_ref* ranges = nullptr;  // for roots of that kind
  std::vector<std::uintptr_t> unused_ranges;
  std::array<GC_descr, most_typed_refs + 1> descriptors{};  // by the number of references
  std::size_t ballast_bytes = 0;
  std::size_t most_bytes = 0;
  std::uint32_t finalizer_order = 0;
  bool is_marking_all = false;
  tenure_usage usage{};
};

inline Heap* open_one = nullptr;  // for the callbacks, to which Boehm passes nothing

inline Heap& heap_of(void* heap) { return *static_cast<Heap*>(heap); }
inline void* as_pointer(tenure_ref ref) { return reinterpret_cast<void*>(ref); }

// objects.cpp
extern const tenure_type types[];
extern const tenure_way ways[];
tenure_ref allocate(void* heap, tenure_shape shape);
tenure_ref allocate_as(void* context, const tenure_request* request);
tenure_ref load(void* heap, tenure_ref object, std::uint32_t index);
void store(void* heap, tenure_ref object, std::uint32_t index, tenure_ref value);
bool store_by(void* heap, std::uint32_t way, tenure_ref object, std::uint32_t index,
              tenure_ref value);
void* payload(void* heap, tenure_ref object);
bool store_weak(void* heap, tenure_ref object, std::uint32_t index, tenure_ref key,
                tenure_ref value);
tenure_ref load_weak(void* heap, tenure_ref object, std::uint32_t index, tenure_part part,
                     bool peek);

// roots.cpp
extern const tenure_root_kind root_kinds[];
void make_roots(Heap& heap);
tenure_ref get_root(void* heap, std::uint32_t slot);
void set_root(void* heap, std::uint32_t slot, tenure_ref value);
std::uintptr_t add_root(void* context, std::uint32_t kind, tenure_ref object);
tenure_ref read_root(void* heap, std::uint32_t kind, std::uintptr_t token);
void remove_root(void* heap, std::uint32_t kind, std::uintptr_t token);
void set_weak_root(void* heap, std::uint32_t slot, tenure_ref value);
tenure_ref get_weak_root(void* heap, std::uint32_t slot, bool peek);

// collector.cpp
extern const tenure_knob knobs[];
void set_knob(void* context, std::uint32_t knob, std::uint32_t value);
extern const tenure_action actions[];
void act(void* heap, std::uint32_t action, tenure_ref object);
void step(void* heap, std::uint32_t work);
void collect(void* heap, tenure_collection kind);
bool add_finalizer(void* context, tenure_ref object, std::uint64_t token);
void run_finalizers(void* heap);

// stack.cpp
void call_on_clean_stack(void (*function)(void*), void* argument);

// For each call into Boehm that may collect or grow the heap.
template <class Action>
void on_clean_stack(Action action) {
  call_on_clean_stack([](void* argument) { (*static_cast<Action*>(argument))(); }, &action);
}

// For a call that takes memory, where the interface allows no failure.
template <class Action>
void without_fail(const Heap& heap, Action action) {
  GC_set_max_heap_size(0);
  on_clean_stack(action);
  GC_set_max_heap_size(heap.most_bytes);
}

}  // namespace tenure::boehm
