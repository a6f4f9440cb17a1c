// The wayward collector as a subject with every capability. The argument lists its quirks.
#include <array>
#include <thread>

#include "wayward_heap.hpp"

namespace wayward {
namespace {

using Refs = std::vector<tenure_ref>;

Heap& of(void* heap) { return *static_cast<Heap*>(heap); }
Node& node(void* heap, tenure_ref ref) { return of(heap).nodes.at(ref); }

tenure_ref allocate_as(void* heap, const tenure_request* request) {
  return of(heap).call({}, true, [&](const Refs& /*none*/) { return of(heap).make(*request); });
}

// `change` gets the first argument's node, and the arguments.
template <class Change>
bool fallible(void* heap, Refs arguments, Change change) {
  return 0 != of(heap).call(std::move(arguments), true, [&](const Refs& now) {
    change(node(heap, now[0]), now);
    return now[0];
  });
}

constexpr std::array<tenure_type, 3> types{
    {{"cell", TENURE_INSTANCE, 1, 8}, {"long vector", TENURE_REF_ARRAY}}};
constexpr std::array<tenure_way, 4> ways{{{"insert", 0, TENURE_ANY_OBJECT | TENURE_NULL_VALUE},
                                          {"push", TENURE_TYPE(1), 0, TENURE_LAST_INDEX},
                                          {"adopt", 0, TENURE_TYPE(0), TENURE_FIRST_INDEX}}};
constexpr std::array<tenure_root_kind, 4> root_kinds{
    {{"counted", TENURE_COUNTED}, {"set", TENURE_SET}, {"scoped", TENURE_SCOPED}}};
constexpr std::array<const char*, 3> moods{"calm", "7"};
constexpr std::array<tenure_knob, 3> knobs{
    {{"eagerness", nullptr, 1, 100}, {"mood", moods.data(), 0, 0, true}}};

constexpr std::array<tenure_action, 3> actions{
    {{"tidy"}, {"rehash", TENURE_PLAIN(TENURE_REF_ARRAY)}}};
constexpr std::array<const char*, 3> threads{"main", "helper"};
constexpr std::array<const char*, 3> phases{"idle", "marking"};
thread_local bool is_helper = false;

void collect(void* heap, tenure_collection kind) {
  if (is_helper) of(heap).spoil_if("unsynchronized");
  if (kind == TENURE_FULL && has("finishes-a-cycle")) of(heap).collect(false);
  of(heap).collect(kind == TENURE_FULL && (!has("every-other") || of(heap).requests++ % 2 == 1));
}

void step(void* heap, std::uint32_t /*work*/) {
  if (of(heap).is_finalizing) of(heap).spoil_if("not-reentrant");
  of(heap).call({}, false, [](const Refs&) { return 0; });
  of(heap).is_marking = !has("never-pauses");
}

void act(void* heap, std::uint32_t action, tenure_ref object) {
  if (action == 0) {
    of(heap).spoil_if("untidy");
    return of(heap).collect(false);
  }
  of(heap).call({object}, false, [&](const Refs& now) {
    if (has("rehash-reverses")) std::ranges::reverse(node(heap, now[0]).refs);
    return 0;
  });
}

// A real thread for each step would slow a search down.
void run_on(void* /*heap*/, std::uint32_t /*thread*/, void (*work)(void*), void* argument) {
  const auto help = [=] {
    is_helper = true;
    if (!has("idle-helper")) work(argument);
    is_helper = false;
  };
  has("threaded") ? std::jthread(help).join() : help();
}

// A token is a count and a kind, so that a removal out of turn can be noticed.
std::uintptr_t add_root(void* heap, std::uint32_t kind, tenure_ref object) {
  const std::uintptr_t token = ++of(heap).tokens * 4 + kind;
  of(heap).call({object}, false, [&](const Refs& now) {
    for (const auto& [other, ref] : of(heap).registered) {
      if (kind == TENURE_SET && other % 4 == kind && ref == now[0]) std::abort();
    }
    return of(heap).registered[token] = now[0];
  });
  return token;
}

void remove_root(void* heap, std::uint32_t kind, std::uintptr_t token) {
  auto& all = of(heap).registered;
  const auto is_same_kind = [&](const auto& other) { return other.first % 4 == kind; };
  if (kind == TENURE_SCOPED && std::any_of(all.upper_bound(token), all.end(), is_same_kind))
    std::abort();
  const tenure_ref object = all.extract(token).mapped();
  if (!has("removes-every-registration")) return;
  for (auto& [other, ref] : all) ref = ref == object && other % 4 == kind ? 0 : ref;
}

tenure_subject subject{
    .version = TENURE_SUBJECT_VERSION,
    .name = "wayward",
    .traits = TENURE_PRECISE | TENURE_ASKS_TO_ALLOCATE | TENURE_PACED,
    .open = [](const tenure_config* config) -> void* { return new Heap(*config); },
    .close = [](void* heap) { delete &of(heap); },
    .allocate =
        [](void* heap, tenure_shape shape) {
          const tenure_request request{shape};
          return allocate_as(heap, &request);
        },
    .get_root = [](void* heap, std::uint32_t slot) { return of(heap).roots[slot]; },
    .set_root = [](void* heap, std::uint32_t slot, tenure_ref ref) { of(heap).roots[slot] = ref; },
    .load = [](void* heap, tenure_ref object,
               std::uint32_t index) { return node(heap, object).refs.at(index); },
    .store = [](void* heap, tenure_ref object, std::uint32_t index,
                tenure_ref ref) { node(heap, object).refs.at(index) = ref; },
    .payload = [](void* heap, tenure_ref object) -> void* {
      return node(heap, object).bytes.data();
    },
    .collect = collect,
    .is_object = [](void* heap, tenure_ref ref) { return of(heap).nodes.contains(ref); },
    .usage =
        [](void* heap, tenure_usage* out) {
          *out = {.minor_collections = of(heap).minors,
                  .full_collections = of(heap).fulls,
                  .objects = of(heap).nodes.size(),
                  .phase = of(heap).is_marking ? 1U : 0U,
                  .pace_percent = 200,
                  .pace_extra = 8,
                  .paced_size = of(heap).nodes.size()};
        },
    .step = step,
    .types = types.data(),
    .allocate_as = allocate_as,
    .ways = ways.data(),
    .store_by =
        [](void* heap, std::uint32_t /*way*/, tenure_ref object, std::uint32_t index,
           tenure_ref value) {
          return fallible(heap, {object, value},
                          [&](Node& holder, const Refs& now) { holder.refs.at(index) = now[1]; });
        },
    .root_kinds = root_kinds.data(),
    .add_root = add_root,
    .read_root = [](void* heap, std::uint32_t /*kind*/,
                    std::uintptr_t token) { return of(heap).registered.at(token); },
    .remove_root = remove_root,
    .knobs = knobs.data(),
    .set_knob =
        [](void* heap, std::uint32_t knob, std::uint32_t value) {
          if (knob == 0) of(heap).eagerness = value;
          if (knob == 1 && !of(heap).nodes.empty()) std::abort();
        },
    .resize =
        [](void* heap, tenure_ref object, tenure_shape shape) {
          return fallible(heap, {object}, [&](Node& array, const Refs& /*now*/) {
            array.refs.resize(shape.refs + (has("overgrows") ? 1 : 0));
            array.bytes.resize(shape.bytes, has("grows-dirty") ? std::byte{1} : std::byte{});
          });
        },
    .pin = [](void* heap, tenure_ref object) { node(heap, object).pinned = true; },
    .unpin = [](void* heap, tenure_ref object) { node(heap, object).pinned = has("stays-pinned"); },
    .set_weak_root = [](void* heap, std::uint32_t slot,
                        tenure_ref value) { of(heap).weak_roots.entries.at(slot).value = value; },
    .get_weak_root = [](void* heap, std::uint32_t slot,
                        bool /*peek*/) { return of(heap).weak_roots.entries.at(slot).value; },
    .store_weak =
        [](void* heap, tenure_ref object, std::uint32_t index, tenure_ref key, tenure_ref value) {
          return fallible(heap, {object, key, value}, [&](Node& holder, const Refs& now) {
            holder.entries.at(index) = {now[1], now[2]};
          });
        },
    .load_weak =
        [](void* heap, tenure_ref object, std::uint32_t index, tenure_part part, bool /*peek*/) {
          const Pair entry = node(heap, object).entries.at(index);
          return part == TENURE_KEY ? entry.key : entry.value;
        },
    .add_finalizer =
        [](void* heap, tenure_ref object, std::uint64_t token) {
          return fallible(heap, {object},
                          [&](Node& dying, const Refs& /*now*/) { dying.token = token; });
        },
    .run_finalizers = [](void* heap) { of(heap).run_finalizers(); },
    .weak_values = {TENURE_ANY_OBJECT, 0, TENURE_SHORT},
    .weak_keys = {TENURE_ANY_OBJECT, 0, TENURE_LONG},
    .weak_both = {TENURE_PLAIN(TENURE_REF_ARRAY), 3},
    .weak_root_clearing = TENURE_SHORT,
    .actions = actions.data(),
    .act = act,
    .verify = [](void* heap) { return of(heap).complaint; },
    .threads = threads.data(),
    .run_on = run_on,
    .collect_after = [](void* heap, std::uint32_t calls) { of(heap).countdown = calls; },
    .phases = phases.data(),
    .measure =
        [](void* heap, tenure_ref object, tenure_shape* out) {
          out->refs = static_cast<std::uint32_t>(node(heap, object).refs.size());
          out->bytes = static_cast<std::uint32_t>(node(heap, object).bytes.size());
        },
};

}  // namespace
}  // namespace wayward

const tenure_subject* tenure_describe(const char* argument) {
  using namespace wayward;
  quirks = argument;
  if (has("ordered")) subject.traits |= TENURE_ORDERED_FINALIZERS;
  if (has("tokens")) subject.traits |= TENURE_NO_RESURRECTION;
  if (has("slow")) subject.traits |= TENURE_SLOW | TENURE_UNIFORM_PAYLOADS;
  if (has("uncounted")) subject.traits &= ~std::uint32_t{TENURE_PRECISE};
  subject.clearing_collections = has("twice") ? 2 : (has("once") ? 1 : 0);
  subject.stale_roots = has("conservative") ? 2 : 0;
  if (has("picky")) subject.weak_targets = TENURE_PLAIN(TENURE_REF_ARRAY);
  if (has("stingy")) {
    // It has room for one object.
    subject.traits = TENURE_PRECISE | TENURE_RECLAIMS;
    subject.allocate_as = [](void* heap, const tenure_request* request) {
      if (!of(heap).nodes.empty() && has("after-collecting")) of(heap).collect(true);
      return of(heap).nodes.empty() ? of(heap).make(*request) : 0;
    };
    subject.allocate = [](void* heap, tenure_shape shape) {
      const tenure_request request{shape};
      return subject.allocate_as(heap, &request);
    };
  }
  if (has("keeps-records")) {
    static const tenure_subject sound = subject;
    static std::uint64_t records;
    subject.traits |= TENURE_RECLAIMS;
    subject.open = [](const tenure_config* config) {
      records = 0;
      return sound.open(config);
    };
    subject.add_finalizer = [](void* heap, tenure_ref object, std::uint64_t token) {
      ++records;
      return sound.add_finalizer(heap, object, token);
    };
    subject.usage = [](void* heap, tenure_usage* out) {
      sound.usage(heap, out);
      out->footprint_bytes = records * 4096;
    };
  }
  return &subject;
}
