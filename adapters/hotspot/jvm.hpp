// A running JVM in which nothing allocates, and so nothing moves, unless this thread asks.
#pragma once

#include <dlfcn.h>
#include <jvmti.h>

#include <string>
#include <vector>

#include "tenure/hotspot/jdk.hpp"
#include "tenure/hotspot/vm_structs.hpp"

namespace tenure::hotspot {

// Where the object is that a handle of any kind stands for; 0 if a weak one has been cleared.
inline Address address_of(jobject handle) {
  constexpr Address tag_bits = 3;
  return handle == nullptr ? 0 : read(reinterpret_cast<Address>(handle) & ~tag_bits);
}

// What every Jvm is started with, before the flags that it is given.
std::string own_flags(int version);

class Jvm {
 public:
  using ThreadNames = std::vector<std::string_view>;

  // `flags` are separated by spaces. Its Java threads are suspended, except those that are
  // `spared`. Throws Refusal.
  Jvm(const Jdk& jdk, const std::string& flags, const ThreadNames& spared = {});

  JNIEnv* operator->() const { return env_; }
  [[nodiscard]] JNIEnv* env() const { return env_; }
  [[nodiscard]] int version() const { return jdk_.version; }

  [[nodiscard]] Address field(std::initializer_list<std::string_view> names) const {
    return find_field(jdk_.libjvm, names);
  }
  template <class Value>
  [[nodiscard]] Value& flag(std::string_view name) const {
    return *reinterpret_cast<Value*>(find_flag(jdk_.libjvm, name));
  }
  // One of the JVM_ functions behind the native methods of java.lang.
  template <class Signature>
  Signature* function(const char* name) const {
    return reinterpret_cast<Signature*>(dlsym(jdk_.libjvm, name));
  }
  // A performance counter, as jstat shows it.
  [[nodiscard]] const volatile std::uint64_t& counter(std::string_view name) const;

  [[nodiscard]] std::uint64_t size_of(jobject object) const;
  void system_gc() const { function<void()>("JVM_GC")(); }
  [[nodiscard]] std::uint64_t minor_collections() const { return minor_collections_; }
  [[nodiscard]] std::uint64_t full_collections() const { return full_collections_; }

 private:
  void suspend_other_threads(const ThreadNames& spared);

  Jdk jdk_;
  JNIEnv* env_;
  jvmtiEnv* tools_ = nullptr;
  const volatile std::uint64_t& minor_collections_ = counter("sun.gc.collector.0.invocations");
  const volatile std::uint64_t& full_collections_ = counter("sun.gc.collector.1.invocations");
};

}  // namespace tenure::hotspot
