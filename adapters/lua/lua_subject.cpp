// Lua 5.4 or 5.5 as a subject. docs/adapters.md says what each name in a scenario stands for.
#include "adapter.hpp"

namespace tenure::lua {
namespace {

void* open_heap(const tenure_config* config) {
  if (Arena::is_available()) return new Heap(*config);
  config->refuse(config->host, "it could not reserve 20G of addresses: see `ulimit -v`");
  return nullptr;
}

void close_heap(void* heap) { delete &heap_of(heap); }

void* payload(void* heap, tenure_ref ref) { return heap_of(heap)[ref].payload; }

// An object is no longer whole once Lua has freed a part of it, such as its metatable.
bool is_object(void* heap, tenure_ref ref) {
  const Object* const object = heap_of(heap).find(ref);
  return object != nullptr && !object->has_lost_a_part;
}

}  // namespace
}  // namespace tenure::lua

const tenure_subject* tenure_describe(const char* argument) {
  using namespace tenure::lua;
  static const tenure_subject subject{
      .version = TENURE_SUBJECT_VERSION,
      .name = "lua",
      .unavailable = *argument != '\0' ? "it takes nothing after a colon" : nullptr,
      .traits = TENURE_RECLAIMS | TENURE_PRECISE | TENURE_ASKS_TO_ALLOCATE | TENURE_PACED,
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
      .load_all = load_all,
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
      .resize = resize,
      .store_weak = store_weak,
      .load_weak = load_weak,
      .add_finalizer = add_finalizer,
      .resizable = tables | sort_of(Type::coroutine),
      .finalizable = tables | userdata,
      .weak_values = {tables, 0, TENURE_SHORT},
      .weak_keys = {tables, 0, TENURE_LONG},
      .weak_both = {tables, 0, TENURE_EITHER},
      .phases = phases};
  return &subject;
}
