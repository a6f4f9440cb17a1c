// mruby 3. A reference array is an Array, a byte array is a String, and an instance is a Data
// object. A tenure_ref is the object's address. `mruby:ample` is never refused memory.
#include <mruby.h>
#include <mruby/array.h>
#include <mruby/data.h>
#include <mruby/hash.h>
#include <mruby/proc.h>
#include <mruby/string.h>
#include <mruby/variable.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstring>
#include <optional>
#include <string_view>
#include <utility>

#include "runtime.hpp"
#include "slots.hpp"

namespace tenure::mruby {
namespace {

Runtime& runtime_of(void* heap) { return *static_cast<Runtime*>(heap); }

// Objects

// What a Data object points to. Its payload follows.
struct Native {
  std::optional<std::uint64_t> finalizer;
};

void free_native(mrb_state* mrb, void* data) {
  const auto* native = static_cast<Native*>(data);
  if (native != nullptr && native->finalizer) {
    runtime_of(mrb->allocf_ud).note_freed(*native->finalizer);
  }
  mrb_free(mrb, data);
}

constexpr mrb_data_type native_type{"Native", free_native};

Native* native_of(mrb_value data) { return static_cast<Native*>(DATA_PTR(data)); }

void set_length(mrb_state* mrb, mrb_value array, tenure_shape shape) {
  if (mrb_array_p(array)) {
    mrb_ary_resize(mrb, array, shape.refs);
    return;
  }
  const mrb_int kept = std::min<mrb_int>(RSTRING_LEN(array), shape.bytes);
  mrb_str_resize(mrb, array, shape.bytes);
  std::memset(RSTRING_PTR(array) + kept, 0, static_cast<std::size_t>(shape.bytes - kept));
}

mrb_value make(mrb_state* mrb, std::int32_t type, tenure_shape shape) {
  if (type == hash_type) return mrb_hash_new(mrb);
  if (type == closure_type) {
    const auto body = [](mrb_state* /*mrb*/, mrb_value self) { return self; };
    return mrb_obj_value(mrb_proc_new_cfunc_with_env(mrb, body, shape.refs, nullptr));
  }
  if (shape.kind == TENURE_INSTANCE) {
    RData* data = mrb_data_object_alloc(mrb, nullptr, nullptr, &native_type);
    data->data = new (mrb_calloc(mrb, 1, sizeof(Native) + shape.bytes)) Native;
    return mrb_obj_value(data);
  }
  const mrb_value array = shape.kind == TENURE_REF_ARRAY ? mrb_ary_new_capa(mrb, shape.refs)
                                                         : mrb_str_new_capa(mrb, shape.bytes);
  set_length(mrb, array, shape);
  return array;
}

// A hash is searched from end to end for a slot, and mruby counts captured variables in a byte.
constexpr std::array<tenure_type, 3> types{
    {{"hash", TENURE_REF_ARRAY, 512, 0}, {"closure", TENURE_REF_ARRAY, 255, 0}, {}}};

tenure_ref allocate_as(void* heap, const tenure_request* request) {
  Runtime& runtime = runtime_of(heap);
  tenure_ref made = 0;
  runtime.attempt(
      [&] { made = runtime.adopt(make(runtime.mrb(), request->type, request->shape)); });
  return made;
}

tenure_ref allocate(void* heap, tenure_shape shape) {
  const tenure_request request{shape, -1, TENURE_STRONG, 0};
  return allocate_as(heap, &request);
}

bool resize(void* heap, tenure_ref object, tenure_shape shape) {
  Runtime& runtime = runtime_of(heap);
  return runtime.attempt([&] { set_length(runtime.mrb(), value_of(object), shape); });
}

void* payload(void* /*heap*/, tenure_ref object) {
  const mrb_value value = value_of(object);
  if (mrb_string_p(value)) return RSTRING_PTR(value);
  return native_of(value) + 1;
}

bool add_finalizer(void* /*heap*/, tenure_ref object, std::uint64_t token) {
  native_of(value_of(object))->finalizer = token;
  return true;
}

// References

tenure_ref load_one(void* heap, tenure_ref object, std::uint32_t index) {
  tenure_ref value = 0;
  load(runtime_of(heap), value_of(object), index, {&value, 1});
  return value;
}

void load_all(void* heap, tenure_ref object, std::uint32_t count, tenure_ref* out) {
  load(runtime_of(heap), value_of(object), 0, {out, count});
}

void store_plainly(void* heap, tenure_ref object, std::uint32_t index, tenure_ref value) {
  store(runtime_of(heap), value_of(object), index, value_of(value));
}

bool store_by(void* heap, std::uint32_t way, tenure_ref object, std::uint32_t index,
              tenure_ref value) {
  Runtime& runtime = runtime_of(heap);
  return runtime.attempt(
      [&] { ways()[way].store(runtime, value_of(object), index, value_of(value)); });
}

const tenure_way* declared_ways() {
  static std::vector<tenure_way> declared(ways().size() + 1);
  std::ranges::transform(ways(), declared.begin(), &Way::declared);
  return declared.data();
}

// Roots

tenure_ref get_root(void* heap, std::uint32_t slot) {
  return ref_of(runtime_of(heap).variable(slot));
}

void set_root(void* heap, std::uint32_t slot, tenure_ref value) {
  runtime_of(heap).variable(slot) = value_of(value);
}

// The tokens are the object, an index in the arena, and a name.
enum RootKind : std::uint32_t { registered, arena, global };
constexpr std::array<tenure_root_kind, 4> root_kinds{
    {{"registered", TENURE_COUNTED}, {"arena", TENURE_SCOPED}, {"global", TENURE_COUNTED}, {}}};

std::uintptr_t add_root(void* heap, std::uint32_t kind, tenure_ref object) {
  Runtime& runtime = runtime_of(heap);
  mrb_state* mrb = runtime.mrb();
  if (kind == arena) {
    mrb_gc_protect(mrb, value_of(object));
    return static_cast<std::uintptr_t>(mrb_gc_arena_save(mrb) - 1);
  }
  if (kind == global) {
    std::uint32_t number = 0;
    while (!mrb_nil_p(mrb_gv_get(mrb, runtime.name(number)))) ++number;
    mrb_gv_set(mrb, runtime.name(number), value_of(object));
    return runtime.name(number);
  }
  runtime.attempt([&] {
    runtime.commit();
    mrb_gc_register(mrb, value_of(object));
  });
  return object;
}

tenure_ref read_root(void* heap, std::uint32_t kind, std::uintptr_t token) {
  mrb_state* mrb = runtime_of(heap).mrb();
  if (kind == arena) return reinterpret_cast<tenure_ref>(mrb->gc.arena[token]);
  return kind == global ? ref_of(mrb_gv_get(mrb, static_cast<mrb_sym>(token))) : token;
}

void remove_root(void* heap, std::uint32_t kind, std::uintptr_t token) {
  mrb_state* mrb = runtime_of(heap).mrb();
  if (kind == registered) mrb_gc_unregister(mrb, value_of(token));
  if (kind == arena) mrb_gc_arena_restore(mrb, static_cast<int>(token));
  if (kind == global) mrb_gv_remove(mrb, static_cast<mrb_sym>(token));
}

// Collecting

// mruby multiplies a ratio by 10, in an int.
constexpr std::uint32_t most_ratio = INT_MAX / 10;

// One step, or in generational mode a whole minor collection.
void advance(Runtime& runtime) {
  runtime.attempt([&] { mrb_incremental_gc(runtime.mrb()); });
}

void step(void* heap, std::uint32_t work) {
  Runtime& runtime = runtime_of(heap);
  int& ratio = runtime.mrb()->gc.step_ratio;
  const int usual = std::exchange(ratio, static_cast<int>(std::clamp(work, 1U, most_ratio)));
  advance(runtime);
  ratio = usual;
  runtime.run_finalizers();
}

void collect(void* heap, tenure_collection kind) {
  kind == TENURE_MINOR ? advance(runtime_of(heap)) : runtime_of(heap).collect_fully();
}

constexpr std::array<const char*, 3> modes{"generational", "incremental", nullptr};
constexpr std::array<tenure_knob, 4> knobs{{{"mode", modes.data(), 0, 0, false},
                                            {"interval_ratio", nullptr, 0, most_ratio, false},
                                            {"step_ratio", nullptr, 0, most_ratio, false},
                                            {}}};

void set_knob(void* heap, std::uint32_t knob, std::uint32_t value) {
  static constexpr std::array setters{"generational_mode=", "interval_ratio=", "step_ratio="};
  Runtime& runtime = runtime_of(heap);
  mrb_state* mrb = runtime.mrb();
  runtime.attempt([&] {
    runtime.commit();
    mrb_funcall(mrb, mrb_obj_value(mrb_module_get(mrb, "GC")), setters.at(knob), 1,
                knob == 0 ? mrb_bool_value(value == 0) : mrb_fixnum_value(value));
  });
}

template <bool is_ample>
const tenure_subject* subject() {
  static const tenure_subject subject{
      .version = TENURE_SUBJECT_VERSION,
      .name = "mruby",
      .traits = TENURE_RECLAIMS | TENURE_PRECISE | TENURE_NO_RESURRECTION |
                (is_ample ? 0 : TENURE_ASKS_TO_ALLOCATE),
      .open = [](const tenure_config* config) -> void* { return new Runtime(*config, is_ample); },
      .close = [](void* heap) { delete &runtime_of(heap); },
      .allocate = allocate,
      .get_root = get_root,
      .set_root = set_root,
      .load = load_one,
      .store = store_plainly,
      .payload = payload,
      .collect = collect,
      .is_object = [](void* heap, tenure_ref ref) { return runtime_of(heap).is_object(ref); },
      .load_all = load_all,
      .usage = [](void* heap, tenure_usage* out) { *out = runtime_of(heap).usage(); },
      .step = step,
      .types = types.data(),
      .allocate_as = allocate_as,
      .ways = declared_ways(),
      .store_by = store_by,
      .root_kinds = root_kinds.data(),
      .add_root = add_root,
      .read_root = read_root,
      .remove_root = remove_root,
      .knobs = knobs.data(),
      .set_knob = set_knob,
      .resize = resize,
      .add_finalizer = add_finalizer,
      .run_finalizers = [](void* heap) { runtime_of(heap).run_finalizers(); },
      .resizable = TENURE_PLAIN(TENURE_REF_ARRAY) | TENURE_PLAIN(TENURE_BYTE_ARRAY),
      .finalizable = TENURE_PLAIN(TENURE_INSTANCE)};
  return &subject;
}

}  // namespace
}  // namespace tenure::mruby

const tenure_subject* tenure_describe(const char* argument) {
  static const tenure_subject unknown{.version = TENURE_SUBJECT_VERSION,
                                      .name = "mruby",
                                      .unavailable = "it takes only `ample` after a colon"};
  if (argument == std::string_view("ample")) return tenure::mruby::subject<true>();
  return *argument == '\0' ? tenure::mruby::subject<false>() : &unknown;
}
