// The part of a subject that is the same under every collector of the JVM.
#pragma once

#include <string>

#include "tenure/hotspot/headers.hpp"
#include "tenure/hotspot/objects.hpp"
#include "tenure/hotspot/refusal.hpp"

namespace tenure::hotspot {

// A reference is an address. A Heap has `jvm`, `objects` and `headers`, handle() from an address to
// a jobject, and what depends on the collector: allocate(), usage(), is_object(), locate() and
// snapshot().
template <class Heap>
struct Adapter {
  static inline Jdk jdk;
  static inline std::string policy;
  static inline std::string unavailable;

  static Heap& of(void* heap) { return *static_cast<Heap*>(heap); }

  static void* open(const tenure_config* config) {
    try {
      return new Heap(jdk, *config);
    } catch (const Refusal& refusal) {
      config->refuse(config->host, refusal.what());
      return nullptr;
    }
  }

  template <auto Function>
  static auto on_object(void* heap, tenure_ref object) {
    return (of(heap).objects.*Function)(of(heap).handle(object));
  }

  static tenure_subject describe(const char* name, const char* directory) {
    tenure_subject subject{.version = TENURE_SUBJECT_VERSION, .name = name};
    try {
      jdk = load_jdk(directory);
    } catch (const Refusal& refusal) {
      unavailable = refusal.what();
      subject.unavailable = unavailable.c_str();
      return subject;
    }
    policy = "hotspot-" + std::to_string(jdk.version);
    subject.policy = policy.c_str();
    // Until JDK 15 a monitor was a root, and a released one was freed before each collection.
    // Since then it holds its object weakly, and a timer frees it.
    subject.traits = TENURE_IS_JVM | TENURE_PROCESS_PER_CASE | TENURE_NO_MINOR_ON_REQUEST |
                     TENURE_PRECISE | TENURE_RECLAIMS |
                     (jdk.version <= 11 ? TENURE_LOCKS_ARE_ROOTS : TENURE_LAZY_UNLOCK);

    subject.open = open;
    subject.close = [](void* heap) { delete &of(heap); };  // the JVM ends with the process
    subject.allocate = [](void* heap, tenure_shape shape) { return of(heap).allocate(shape); };
    subject.get_root = [](void* heap, std::uint32_t slot) {
      return address_of(of(heap).objects.root(slot));
    };
    subject.set_root = [](void* heap, std::uint32_t slot, tenure_ref value) {
      of(heap).objects.set_root(slot, of(heap).handle(value));
    };
    subject.load = [](void* heap, tenure_ref object, std::uint32_t index) {
      return of(heap).headers.reference(of(heap).objects.references_at(object), index);
    };
    subject.load_all = [](void* heap, tenure_ref object, std::uint32_t count, tenure_ref* out) {
      const Address first = of(heap).objects.references_at(object);
      for (std::uint32_t index = 0; index < count; ++index)
        out[index] = of(heap).headers.reference(first, index);
    };
    subject.store = [](void* heap, tenure_ref object, std::uint32_t index, tenure_ref value) {
      of(heap).objects.store(of(heap).handle(object), index, of(heap).handle(value));
    };
    subject.payload = [](void* heap, tenure_ref object) {
      return reinterpret_cast<void*>(of(heap).objects.payload_at(object));
    };
    subject.collect = [](void* heap, tenure_collection) { of(heap).jvm.system_gc(); };
    subject.copy = [](void* heap, tenure_ref source, std::uint32_t source_index, tenure_ref target,
                      std::uint32_t target_index, std::uint32_t count) {
      of(heap).objects.copy(of(heap).handle(source), source_index, of(heap).handle(target),
                            target_index, count);
    };
    subject.identity_hash = on_object<&Objects::identity_hash>;
    subject.lock = on_object<&Objects::lock>;
    subject.unlock = on_object<&Objects::unlock>;
    subject.is_locked = on_object<&Objects::is_locked>;
    subject.usage = [](void* heap, tenure_usage* out) { of(heap).usage(*out); };
    subject.is_object = [](void* heap, tenure_ref ref) { return of(heap).is_object(ref); };
    subject.locate = [](void* heap, tenure_ref object, tenure_object* out) {
      *out = of(heap).locate(object);
    };
    subject.snapshot = [](void* heap, tenure_object* out, std::size_t capacity) {
      return of(heap).snapshot(out, capacity);
    };
    return subject;
  }
};

}  // namespace tenure::hotspot
