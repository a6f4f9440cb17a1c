// hotspot-g1 with a planted fault: a root is lost in each collection that G1 starts by itself.
#include <dlfcn.h>

#include <cstdint>

#include "tenure/subject.h"

namespace {

const tenure_subject* sound = nullptr;

std::uint64_t collections(void* heap) {
  tenure_usage usage{};
  sound->usage(heap, &usage);
  return usage.minor_collections + usage.full_collections;
}

}  // namespace

const tenure_subject* tenure_describe(const char* argument) {
  void* describe = dlsym(dlopen(G1_SUBJECT, RTLD_NOW), "tenure_describe");
  sound = reinterpret_cast<decltype(&tenure_describe)>(describe)(argument);
  static tenure_subject broken = *sound;
  broken.allocate = [](void* heap, tenure_shape shape) {
    const std::uint64_t before = collections(heap);
    const tenure_ref object = sound->allocate(heap, shape);
    if (collections(heap) != before) sound->set_root(heap, 0, 0);
    return object;
  };
  return &broken;
}
