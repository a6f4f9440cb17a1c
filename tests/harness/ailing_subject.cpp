// The built-in heap as a subject that claims nothing, with any of the ailments below, as in
// `ailing.so:slow+deadlocks`.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <map>
#include <mutex>
#include <sstream>
#include <string>
#include <utility>

#include "tenure/subject.h"

namespace {

tenure_subject real;
tenure_subject ailing;

void copy_too_little(void* heap, tenure_ref source, std::uint32_t from, tenure_ref target,
                     std::uint32_t to, std::uint32_t count) {
  real.copy(heap, source, from, target, to, count > 1 ? count - 1 : count);
}

void skip_far_stores(void* heap, tenure_ref object, std::uint32_t index, tenure_ref value) {
  if (index < 40) real.store(heap, object, index, value);
}

void lock_twice(void* heap, tenure_ref object, std::uint32_t index, tenure_ref value) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  if (object == value) mutex.lock();
  real.store(heap, object, index, value);
}

void throw_bad_alloc(void* heap, tenure_ref object, std::uint32_t index, tenure_ref value) {
  if (index == 1) throw std::bad_alloc();
  real.store(heap, object, index, value);
}

void ask_too_much(void* heap, tenure_ref object, std::uint32_t index, tenure_ref value) {
  static std::string mark_stack;
  if (index == 1) mark_stack.reserve(std::size_t{1} << 60);
  real.store(heap, object, index, value);
}

// Two causes of one crash, in one function.
bool aborts_after_hash = false;
bool aborts_after_lock = false;
bool doomed = false;

void abort_when_doomed() {
  ailing.identity_hash = [](void* heap, tenure_ref object) {
    doomed |= aborts_after_hash;
    return real.identity_hash(heap, object);
  };
  ailing.lock = [](void* heap, tenure_ref object) {
    doomed |= aborts_after_lock;
    real.lock(heap, object);
  };
  ailing.close = [](void* heap) {
    doomed = false;
    real.close(heap);
  };
  ailing.collect = [](void* heap, tenure_collection kind) {
    if (doomed && kind == TENURE_FULL) std::abort();
    real.collect(heap, kind);
  };
}

const std::map<std::string, void (*)()> ailments{
    {"slow",
     [] {
       ailing.open = [](const tenure_config* config) {
         usleep(50'000);
         return real.open(config);
       };
     }},
    {"crashes-in-open", [] { ailing.open = [](const tenure_config*) -> void* { std::abort(); }; }},
    {"only-full",
     [] {
       ailing.usage = [](void* heap, tenure_usage* usage) {
         real.usage(heap, usage);
         usage->full_collections += std::exchange(usage->minor_collections, 0);
       };
     }},
    {"never-collects", [] { ailing.collect = [](void*, tenure_collection) {}; }},
    {"never-resizes",
     [] { ailing.resize = [](void*, tenure_ref, tenure_shape) { return false; }; }},
    {"resizes-no-type",
     [] {
       ailing.resize = [](void*, tenure_ref, tenure_shape) { return false; };
       ailing.resizable = TENURE_TYPE(0);
     }},
    {"throws", [] { ailing.store = throw_bad_alloc; }},
    {"asks-too-much", [] { ailing.store = ask_too_much; }},
    {"deadlocks", [] { ailing.store = lock_twice; }},
    {"copies-too-little", [] { ailing.copy = copy_too_little; }},
    {"skips-far-stores", [] { ailing.store = skip_far_stores; }},
    {"aborts-after-hash",
     [] {
       aborts_after_hash = true;
       abort_when_doomed();
     }},
    {"aborts-after-lock",
     [] {
       aborts_after_lock = true;
       abort_when_doomed();
     }},
};

}  // namespace

const tenure_subject* tenure_describe(const char* argument) {
  void* describe = dlsym(dlopen(HEAP_LIBRARY, RTLD_NOW), "tenure_describe");
  ailing = real = *reinterpret_cast<decltype(&tenure_describe)>(describe)("");
  ailing.claims = 0;
  ailing.traits = 0;
  ailing.remembers = nullptr;
  std::istringstream words(argument);
  for (std::string word; std::getline(words, word, '+');) ailments.at(word)();
  return &ailing;
}
