// The Boehm-Demers-Weiser collector as a subject. It is conservative, so garbage that it keeps is
// no fault. docs/adapters.md says what each name in a scenario stands for.
#include <gc/gc.h>
#include <gc/gc_mark.h>
#include <unistd.h>

#include <cstdlib>
#include <string>
#include <string_view>
#include <utility>

#include "adapter.hpp"
#include "image.hpp"

namespace tenure::boehm {
namespace {

void note_event(GC_EventType event) {
  if (event != GC_EVENT_RECLAIM_END) return;
  Heap& heap = *open_one;
  heap.census.drop_unmarked();
  ++(std::exchange(heap.is_marking_all, false) ? heap.usage.full_collections
                                               : heap.usage.minor_collections);
}

bool may_map() {
  return open_one == nullptr || open_one->config.may_allocate(open_one->config.host);
}

// Boehm makes these at their first use, and by design aborts if it has no memory then.
void make_first_tables() {
  const GC_word no_pointers = 0;
  GC_make_descriptor(&no_pointers, 1);
  void* object = GC_malloc_atomic(1);
  GC_register_finalizer(
      object, [](void*, void*) {}, nullptr, nullptr, nullptr);
  GC_register_finalizer(object, nullptr, nullptr, nullptr, nullptr);
  GC_general_register_disappearing_link(&object, object);
  GC_unregister_disappearing_link(&object);
  GC_register_long_link(&object, object);
  GC_unregister_long_link(&object);
}

// Boehm takes dozens of settings from the environment, and a scenario must mean one thing in every
// shell.
void forget_environment() {
  std::vector<std::string> names;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (text.starts_with("GC_")) names.emplace_back(text.substr(0, text.find('=')));
  }
  for (const std::string& name : names) unsetenv(name.c_str());
}

// Returns why it cannot, or null.
const char* start_library() {
  if (const char* const obstacle = image::enclose_library(may_map)) return obstacle;
  forget_environment();
  setenv("GC_MARKERS", "1", 1);  // no threads
  GC_set_handle_fork(0);         // so that GC_atfork_prepare() does the work
  GC_set_no_dls(1);              // no static data is a root
  GC_set_java_finalization(1);   // what an object reaches is kept for its finalizer, in any order
  // Each store reports itself. Otherwise Boehm would ask the kernel which pages are dirty, or
  // protect them and take over SIGSEGV, by which a crash is told.
  GC_set_manual_vdb_allowed(1);
  GC_set_warn_proc(GC_ignore_warn_proc);
  on_clean_stack([] {
    GC_INIT();
    make_first_tables();
  });
  GC_set_max_retries(1);
  GC_set_start_callback([] { open_one->is_marking_all = true; });
  GC_set_on_collection_event(note_event);
  image::save();
  return nullptr;
}

// Boehm collects when its heap is full, and starts with more than many a scenario allocates.
void take_up_all_but(Heap& heap, std::size_t room_bytes) {
  if (GC_get_free_bytes() <= room_bytes) return;
  heap.ballast_bytes = GC_get_free_bytes() - room_bytes;
  GC_malloc_atomic_uncollectable(heap.ballast_bytes);
}

void* open_heap(const tenure_config* config) {
  static const char* const obstacle = start_library();
  if (obstacle != nullptr) {
    config->refuse(config->host, obstacle);
    return nullptr;
  }
  constexpr std::size_t slack_bytes = 16 << 20;  // for a block of each size, and blacklisted ones
  open_one = new Heap{.config = *config,
                      .most_bytes = config->eden_bytes + 2 * config->survivor_bytes +
                                    config->old_bytes + slack_bytes};
  make_roots(*open_one);
  GC_disable();
  without_fail(*open_one, [&] { take_up_all_but(*open_one, config->eden_bytes + (16 << 10)); });
  GC_enable();
  return open_one;
}

void close_heap(void* /*heap*/) {
  delete std::exchange(open_one, nullptr);
  image::restore();
}

bool is_object(void* heap, tenure_ref ref) { return heap_of(heap).census.has(ref); }

void usage(void* heap, tenure_usage* out) {
  *out = heap_of(heap).usage;
  out->footprint_bytes = GC_get_heap_size() + GC_get_unmapped_bytes() - heap_of(heap).ballast_bytes;
}

}  // namespace
}  // namespace tenure::boehm

const tenure_subject* tenure_describe(const char* argument) {
  using namespace tenure::boehm;
  static const tenure_subject subject{
      .version = TENURE_SUBJECT_VERSION,
      .name = "boehm",
      .unavailable = *argument != '\0' ? "it takes nothing after a colon" : nullptr,
      .traits = TENURE_RECLAIMS | TENURE_NO_MINOR_ON_REQUEST | TENURE_ASKS_TO_ALLOCATE |
                TENURE_ORDERED_FINALIZERS,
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
      .usage = usage,
      .step = step,
      .types = types,
      .allocate_as = allocate_as,
      .ways = ways,
      .store_by = store_by,
      .root_kinds = root_kinds,
      .add_root = add_root,
      .read_root = read_root,
      .remove_root = remove_root,
      .knobs = knobs,
      .set_knob = set_knob,
      .set_weak_root = set_weak_root,
      .get_weak_root = get_weak_root,
      .store_weak = store_weak,
      .load_weak = load_weak,
      .add_finalizer = add_finalizer,
      .run_finalizers = run_finalizers,
      .weak_values = {TENURE_PLAIN(TENURE_REF_ARRAY), 0, TENURE_SHORT},
      .weak_root_clearing = TENURE_LONG,
      .actions = actions,
      .act = act};
  return &subject;
}
