// The variables are one range of roots. A weak root is a long link.
#include <algorithm>

#include "adapter.hpp"
#include "image.hpp"

namespace tenure::boehm {
namespace {

enum Kind : std::uint32_t { uncollectable, root_range };

// Boehm aborts past 2,048 ranges. So any more than these are in one range with the variables.
constexpr std::uint32_t most_ranges = 1000;

tenure_ref* cell_of(std::uintptr_t token) { return static_cast<tenure_ref*>(as_pointer(token)); }

bool is_own_range(const Heap& heap, const tenure_ref* cell) {
  return cell - heap.ranges < most_ranges;
}

}  // namespace

constexpr tenure_root_kind root_kinds[] = {
    {"uncollectable", TENURE_COUNTED}, {"root_range", TENURE_COUNTED}, {}};

void make_roots(Heap& heap) {
  const std::size_t count = std::size_t{heap.config.roots} + 1;
  heap.weak_roots = static_cast<tenure_ref*>(image::take(3 * count * sizeof(tenure_ref)));
  heap.ranges = heap.weak_roots + count;
  heap.variables = heap.ranges + count;
  GC_add_roots(heap.ranges + std::min<std::size_t>(count, most_ranges), heap.variables + count);
  for (std::size_t index = count; index-- > 0;)
    heap.unused_ranges.push_back(reinterpret_cast<std::uintptr_t>(heap.ranges + index));
}

tenure_ref get_root(void* heap, std::uint32_t slot) { return heap_of(heap).variables[slot]; }

void set_root(void* heap, std::uint32_t slot, tenure_ref value) {
  heap_of(heap).variables[slot] = value;
}

// The token is the address of the word that holds the object.
std::uintptr_t add_root(void* context, std::uint32_t kind, tenure_ref object) {
  Heap& heap = heap_of(context);
  tenure_ref* cell = nullptr;
  if (kind == uncollectable) {
    without_fail(heap, [&] {
      void* const held = as_pointer(object);  // in a frame that Boehm scans
      cell = static_cast<tenure_ref*>(GC_malloc_uncollectable(sizeof held));
      GC_ptr_store_and_dirty(cell, held);
    });
  } else {
    cell = cell_of(heap.unused_ranges.back());
    heap.unused_ranges.pop_back();
    if (is_own_range(heap, cell)) GC_add_roots(cell, cell + 1);
    *cell = object;
  }
  return reinterpret_cast<std::uintptr_t>(cell);
}

tenure_ref read_root(void* /*heap*/, std::uint32_t /*kind*/, std::uintptr_t token) {
  return *cell_of(token);
}

void remove_root(void* heap, std::uint32_t kind, std::uintptr_t token) {
  tenure_ref* const cell = cell_of(token);
  if (kind == uncollectable) return GC_free(cell);
  if (is_own_range(heap_of(heap), cell)) GC_remove_roots(cell, cell + 1);
  *cell = 0;
  heap_of(heap).unused_ranges.push_back(token);
}

void set_weak_root(void* heap, std::uint32_t slot, tenure_ref value) {
  auto* const link = reinterpret_cast<void**>(heap_of(heap).weak_roots + slot);
  *link = as_pointer(value);
  GC_disable();  // the interface allows no collection here
  without_fail(heap_of(heap), [&] {
    value != 0 ? GC_register_long_link(link, *link) : GC_unregister_long_link(link);
  });
  GC_enable();
}

tenure_ref get_weak_root(void* heap, std::uint32_t slot, bool /*peek*/) {
  return heap_of(heap).weak_roots[slot];
}

}  // namespace tenure::boehm
