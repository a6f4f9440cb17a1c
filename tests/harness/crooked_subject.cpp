// The built-in heap with one thing about it bent, as the argument says: `crooked.so:wraps-age`.
#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

#include "tenure/subject.h"

namespace {

tenure_subject real;
tenure_subject bent;
tenure_config config;
void (*bend_config)(tenure_config&) = [](tenure_config&) {};

tenure_usage usage_of(void* heap) {
  tenure_usage usage{};
  real.usage(heap, &usage);
  return usage;
}

tenure_object place_of(void* heap, tenure_ref ref) {
  tenure_object object{};
  real.locate(heap, ref, &object);
  return object;
}

// Something happens when an object of age 2 or more is hashed.
template <void (*Act)()>
void on_hashing_a_survivor() {
  bent.identity_hash = [](void* heap, tenure_ref ref) {
    if (place_of(heap, ref).age >= 2) Act();
    return real.identity_hash(heap, ref);
  };
}

template <void (*Change)(tenure_object&)>
void in_snapshots() {
  bent.snapshot = [](void* heap, tenure_object* objects, std::size_t capacity) {
    const std::size_t count = real.snapshot(heap, objects, capacity);
    std::for_each(objects, objects + std::min(count, capacity), Change);
    return count;
  };
}

// Roots in the opposite order make minor collections visit in another order, which is legal.
void reverse_roots() {
  bent.get_root = [](void* heap, std::uint32_t slot) {
    return real.get_root(heap, config.roots - 1 - slot);
  };
  bent.set_root = [](void* heap, std::uint32_t slot, tenure_ref ref) {
    real.set_root(heap, config.roots - 1 - slot, ref);
  };
}

// The last old object that was stored into loses its first reference in the next collection.
void lose_an_object() {
  static tenure_ref last_holder;
  bend_config = [](tenure_config&) { last_holder = 0; };
  static std::uint64_t fulls_at_store;
  bent.collect = [](void* heap, tenure_collection kind) {
    if (last_holder != 0 && usage_of(heap).full_collections == fulls_at_store)
      real.store(heap, last_holder, 0, 0);
    real.collect(heap, kind);
  };
  bent.store = [](void* heap, tenure_ref object, std::uint32_t index, tenure_ref value) {
    last_holder = place_of(heap, object).space == TENURE_OLD ? object : 0;
    fulls_at_store = usage_of(heap).full_collections;
    real.store(heap, object, index, value);
  };
}

void crash() {
  volatile int* volatile nowhere = nullptr;
  *nowhere = 1;
}

void spin() {
  for (volatile bool forever = true; forever;) {
  }
}

void deadlock() {
  while (true) pause();
}

void hog() {
  static std::vector<std::vector<char>> blocks;
  while (true) blocks.emplace_back(std::size_t{64} << 20, 'x');
}

// It aborts at the 65,536th allocation of a heap, and each takes this much longer.
template <int Microseconds>
void abort_late() {
  static std::uint32_t allocations;
  bend_config = [](tenure_config&) { allocations = 0; };
  bent.allocate = [](void* heap, tenure_shape shape) {
    if (++allocations == 65'536) std::abort();
    const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(Microseconds);
    while (std::chrono::steady_clock::now() < end) continue;
    return real.allocate(heap, shape);
  };
}

const std::map<std::string, void (*)()> bends{
    {"reversed", reverse_roots},
    {"silent",
     [] {
       reverse_roots();
       bent.traits &= ~TENURE_REPORTS_COLLECTIONS;
     }},

    {"collects-early",
     [] {
       bent.allocate = [](void* heap, tenure_shape shape) {
         const tenure_usage usage = usage_of(heap);
         const std::uint64_t free =
             usage.capacity_bytes[TENURE_EDEN] - usage.used_bytes[TENURE_EDEN];
         const bool exact_fit = shape.kind == TENURE_BYTE_ARRAY && shape.bytes + 16 == free;
         if (exact_fit && config.pretenure_bytes == 0) real.collect(heap, TENURE_MINOR);
         return real.allocate(heap, shape);
       };
     }},
    {"pretenures-late",
     [] {
       bend_config = [](tenure_config& c) { c.pretenure_bytes += c.pretenure_bytes >= 8 ? 8 : 0; };
     }},
    {"ages-twice",
     in_snapshots<[](tenure_object& object) { object.age += object.age == 2 ? 1 : 0; }>},
    {"misses-target",
     [] { bend_config = [](tenure_config& c) { c.target_survivor_percent /= 2; }; }},
    {"always-risks",
     [] { bend_config = [](tenure_config& c) { c.handle_promotion_failure = true; }; }},

    {"aborts-on-a-cycle",
     [] {
       bent.store = [](void* heap, tenure_ref object, std::uint32_t index, tenure_ref value) {
         if (object == value) std::abort();
         real.store(heap, object, index, value);
       };
     }},
    {"loses-object", lose_an_object},
    {"wraps-age", in_snapshots<[](tenure_object& object) { object.age %= 15; }>},
    {"overflows-age", in_snapshots<[](tenure_object& object) { object.age += object.age / 15; }>},
    {"overlaps",
     in_snapshots<[](tenure_object& object) { object.address -= object.age == 3 ? 8 : 0; }>},
    {"changes-hash",
     [] {
       bent.identity_hash = [](void* heap, tenure_ref ref) {
         return real.identity_hash(heap, ref) + (place_of(heap, ref).space == TENURE_OLD ? 1 : 0);
       };
     }},
    {"drops-lock",
     [] {
       bent.is_locked = [](void* heap, tenure_ref ref) {
         return real.is_locked(heap, ref) && place_of(heap, ref).age == 0;
       };
     }},
    {"smudges-payload",
     [] {
       bent.payload = [](void* heap, tenure_ref ref) {
         void* bytes = real.payload(heap, ref);
         if (place_of(heap, ref).age == 2) *static_cast<char*>(bytes) ^= 1;
         return bytes;
       };
     }},
    {"flips-a-far-byte",
     [] {
       bent.collect = [](void* heap, tenure_collection kind) {
         if (usage_of(heap).minor_collections == 0)
           static_cast<char*>(real.payload(heap, real.get_root(heap, 0)))[50'000] ^= 1;
         real.collect(heap, kind);
       };
     }},
    {"miscounts",
     [] {
       bent.usage = [](void* heap, tenure_usage* usage) {
         real.usage(heap, usage);
         if (usage->used_bytes[TENURE_FROM] >= 64) usage->used_bytes[TENURE_FROM] -= 8;
       };
     }},
    {"leaves-eden",
     [] {
       bent.usage = [](void* heap, tenure_usage* usage) {
         real.usage(heap, usage);
         if (usage->minor_collections == 3) usage->used_bytes[TENURE_EDEN] += 8;
       };
     }},
    {"keeps-garbage",
     [] {
       bent.set_root = [](void* heap, std::uint32_t slot, tenure_ref ref) {
         if (ref != 0) real.set_root(heap, config.roots - 1, ref);
         real.set_root(heap, slot, ref);
       };
       bend_config = [](tenure_config& c) { ++c.roots; };
     }},
    {"gives-up",
     [] {
       bent.allocate = [](void* heap, tenure_shape shape) {
         return shape.bytes == 7 && config.pretenure_bytes == 0 ? 0 : real.allocate(heap, shape);
       };
     }},
    {"forgets-cards",
     [] { bent.remembers = [](void*, tenure_ref, std::uint32_t index) { return index != 1; }; }},

    // As if a minor collection could tell that an old object is dead.
    {"clears-unreachable",
     [] {
       bent.get_weak_root = [](void* heap, std::uint32_t slot, bool peek) -> tenure_ref {
         tenure_usage usage{};
         real.usage(heap, &usage);
         return usage.minor_collections != 0 ? 0 : real.get_weak_root(heap, slot, peek);
       };
     }},
    // No fault: its own calls collect when no policy says so.
    {"has-a-runtime",
     [] {
       static constexpr std::array<tenure_way, 2> ways{{{"insert"}}};
       bent.ways = ways.data();
       bent.step = [](void* heap, std::uint32_t /*work*/) { real.collect(heap, TENURE_MINOR); };
       bent.store_by = [](void* heap, std::uint32_t /*way*/, tenure_ref object, std::uint32_t index,
                          tenure_ref value) {
         real.store(heap, object, index, value);
         if (index == 1) real.collect(heap, TENURE_MINOR);
         return true;
       };
     }},

    {"crashes", on_hashing_a_survivor<crash>},
    {"aborts-late", abort_late<0>},
    {"aborts-late-and-slowly", abort_late<3>},
    {"exits", on_hashing_a_survivor<[] { std::exit(0); }>},
    {"hangs", on_hashing_a_survivor<spin>},
    {"sleeps", on_hashing_a_survivor<deadlock>},
    {"hogs", on_hashing_a_survivor<hog>},
    // It fails in the 20th heap of a process, and so never in a fresh one.
    {"flaky",
     [] {
       bend_config = [](tenure_config&) {
         static int heaps = 0;
         if (++heaps == 20) crash();
       };
     }},
};

}  // namespace

const tenure_subject* tenure_describe(const char* argument) {
  void* library = dlopen(HEAP_LIBRARY, RTLD_NOW);
  bent = real =
      *reinterpret_cast<decltype(&tenure_describe)>(dlsym(library, "tenure_describe"))("");
  bent.name = "crooked";
  bend_config = [](tenure_config&) {};
  bent.open = [](const tenure_config* asked) {
    config = *asked;
    bend_config(config);
    return real.open(&config);
  };
  bends.at(argument)();
  return &bent;
}
