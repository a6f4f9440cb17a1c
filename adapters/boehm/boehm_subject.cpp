// The Boehm-Demers-Weiser collector. It is conservative, so garbage that it keeps is no fault.
// It has one heap for the life of the process: each case starts by emptying it.
#include <gc/gc.h>
#include <gc/gc_inline.h>
#include <gc/gc_mark.h>

#include <bit>
#include <cstdint>
#include <cstring>
#include <unordered_set>
#include <vector>

#include "tenure/subject.h"

namespace {

// An object is the count of its references, then those, then its payload.
tenure_ref* words_of(tenure_ref object) { return reinterpret_cast<tenure_ref*>(object); }

// In memory from malloc, which Boehm does not scan.
struct Heap {
  std::vector<tenure_ref> roots;
  std::unordered_set<tenure_ref> objects;  // that no collection has found dead
  GC_word earlier_collections = 0;
  std::size_t room_bytes = 0;
  std::size_t most_room_bytes = 0;
  std::vector<void*> ballast;
};

Heap* open_one = nullptr;

// A dead object stays intact until its block is swept, so only its mark bit tells.
void forget_unmarked(GC_EventType event) {
  if (event != GC_EVENT_RECLAIM_START || open_one == nullptr) return;
  std::erase_if(open_one->objects, [](tenure_ref ref) { return GC_is_marked(words_of(ref)) == 0; });
}

// The checker's frames hold references too. Were they scanned, they would hide a lost root.
void scan_stack_only_from(void* frame) {
  const GC_stack_base base{frame};
  GC_set_stackbottom(nullptr, &base);
}

void start_boehm() {
  GC_set_no_dls(1);  // no static data is a root
  GC_set_warn_proc(GC_ignore_warn_proc);
  GC_INIT();
  GC_set_max_retries(1);
  GC_set_on_collection_event(forget_unmarked);
}

std::size_t mapped_bytes() { return GC_get_heap_size() + GC_get_unmapped_bytes(); }

std::size_t held_bytes() {
  std::size_t bytes = mapped_bytes();
  for (const void* block : open_one->ballast) bytes -= GC_size(block);
  return bytes;
}

void drop_ballast() {
  for (void* block : open_one->ballast) GC_free(block);
  open_one->ballast.clear();
}

// Boehm collects when its heap is full, and the heap never shrinks. So that a small case still
// collects after a large one, ballast takes up all of the free space but the case's room.
void leave_room() {
  constexpr std::size_t block_bytes = 4096;
  drop_ballast();
  GC_disable();
  GC_set_max_heap_size(0);
  void* room = GC_malloc_atomic_uncollectable(open_one->room_bytes);
  GC_set_max_heap_size(mapped_bytes());
  for (std::size_t bytes = std::bit_floor(mapped_bytes()); bytes >= block_bytes; bytes /= 2) {
    // One less, since Boehm adds a byte to each object.
    while (void* block = GC_malloc_atomic_uncollectable(bytes - 1)) {
      open_one->ballast.push_back(block);
    }
  }
  GC_free(room);
  GC_enable();
}

void collect(void* /*heap*/, tenure_collection /*kind*/) {
  scan_stack_only_from(__builtin_frame_address(0));
  GC_gcollect();
}

void* open_heap(const tenure_config* config) {
  if (GC_is_init_called() == 0) start_boehm();
  collect(nullptr, TENURE_FULL);
  constexpr std::size_t slack_bytes = 16 << 20;  // for a block of each size, and blacklisted ones
  open_one = new Heap{.roots = std::vector<tenure_ref>(config->roots + 1),
                      .earlier_collections = GC_get_gc_no(),
                      .room_bytes = config->eden_bytes + (16 << 10),
                      .most_room_bytes = config->eden_bytes + 2 * config->survivor_bytes +
                                         config->old_bytes + slack_bytes};
  leave_room();
  GC_add_roots(open_one->roots.data(), open_one->roots.data() + open_one->roots.size());
  return open_one;
}

void close_heap(void* /*heap*/) {
  GC_remove_roots(open_one->roots.data(), open_one->roots.data() + open_one->roots.size());
  drop_ballast();
  delete open_one;
  open_one = nullptr;
}

tenure_ref allocate(void* /*heap*/, tenure_shape shape) {
  scan_stack_only_from(__builtin_frame_address(0));
  const std::size_t bytes = (std::size_t{shape.refs} + 1) * sizeof(tenure_ref) + shape.bytes;
  void* memory = nullptr;
  while ((memory = GC_malloc_kind_global(bytes, shape.refs == 0 ? GC_I_PTRFREE : GC_I_NORMAL)) ==
         nullptr) {
    const std::size_t more_bytes = open_one->room_bytes * 5 / 4 + bytes;
    if (more_bytes > open_one->most_room_bytes) return 0;
    open_one->room_bytes = more_bytes;
    leave_room();
  }
  if (shape.refs == 0) std::memset(memory, 0, bytes);  // Boehm clears only what it scans
  const auto object = reinterpret_cast<tenure_ref>(memory);
  words_of(object)[0] = shape.refs;
  open_one->objects.insert(object);
  return object;
}

tenure_ref get_root(void* /*heap*/, std::uint32_t slot) { return open_one->roots[slot]; }

void set_root(void* /*heap*/, std::uint32_t slot, tenure_ref value) {
  open_one->roots[slot] = value;
}

tenure_ref load(void* /*heap*/, tenure_ref object, std::uint32_t index) {
  return words_of(object)[1 + index];
}

void store(void* /*heap*/, tenure_ref object, std::uint32_t index, tenure_ref value) {
  words_of(object)[1 + index] = value;
}

void* payload(void* /*heap*/, tenure_ref object) {
  return words_of(object) + 1 + words_of(object)[0];
}

bool is_object(void* /*heap*/, tenure_ref ref) {
  return open_one->objects.contains(ref) && GC_base(words_of(ref)) == words_of(ref);
}

void usage(void* /*heap*/, tenure_usage* out) {
  out->full_collections = GC_get_gc_no() - open_one->earlier_collections;
  out->footprint_bytes = held_bytes();
}

}  // namespace

const tenure_subject* tenure_describe(const char* argument) {
  static const tenure_subject subject{
      .version = TENURE_SUBJECT_VERSION,
      .name = "boehm",
      .unavailable = *argument != '\0' ? "it takes nothing after a colon" : nullptr,
      .traits = TENURE_RECLAIMS | TENURE_NO_MINOR_ON_REQUEST,
      .open = open_heap,
      .close = close_heap,
      .allocate = allocate,
      .get_root = get_root,
      .set_root = set_root,
      .load = load,
      .store = store,
      .payload = payload,
      .collect = collect,
      .is_object = is_object,
      .usage = usage};
  return &subject;
}
