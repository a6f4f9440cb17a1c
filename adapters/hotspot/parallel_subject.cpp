// The subject `hotspot-parallel`: a live JVM with the Parallel collector, and one GC thread.
#include <fmt/format.h>

#include "tenure/hotspot/exact_subject.hpp"

namespace tenure::hotspot {
namespace {

constexpr const char* threshold_counter = "sun.gc.policy.tenuringThreshold";

// JDK-8319713 changed a rule in 17.0.12 and 21.0.4. The presets are those of the later updates.
std::string policy_of(const Jdk& jdk) {
  const bool is_early =
      (jdk.version == 17 && jdk.update < 12) || (jdk.version == 21 && jdk.update < 4);
  return fmt::format("parallel-{}{}", jdk.version, is_early ? " full-after-minor=by-average" : "");
}

SpaceFields find_fields(const Jvm& jvm) {
  const Address young = read(jvm.field({"ParallelScavengeHeap::_young_gen"}));
  const Address old = read(jvm.field({"ParallelScavengeHeap::_old_gen"}));
  return {.spaces = {young + jvm.field({"PSYoungGen::_eden_space"}),
                     young + jvm.field({"PSYoungGen::_from_space"}),
                     young + jvm.field({"PSYoungGen::_to_space"}),
                     old + jvm.field({"PSOldGen::_object_space"})},
          .bottom_offset = jvm.field({"MutableSpace::_bottom", "ImmutableSpace::_bottom"}),
          .top_offset = jvm.field({"MutableSpace::_top"}),
          .end_offset = jvm.field({"MutableSpace::_end", "ImmutableSpace::_end"}),
          .threshold = reinterpret_cast<Address>(&jvm.counter(threshold_counter))};
}

// Until JDK 21, System.gc() starts with a minor collection, whose sample of the average nothing
// shows. So the warm-up runs without those, and its full collections are then left out of the count
// that makes the third one thorough.
Start warm_parallel_up(const Jvm& jvm, const Spaces& spaces, const tenure_config& config) {
  const bool until_21 = jvm.version() <= 21;
  if (until_21) jvm.flag<bool>("ScavengeBeforeFullGC") = false;
  Start start = warm_up(jvm, spaces, config, 1);
  start.history.clear();
  if (until_21) {
    jvm.flag<bool>("ScavengeBeforeFullGC") = true;
    jvm.flag<std::uint64_t>("HeapFirstMaximumCompactionCount") += start.full_collections;
  }
  // The counter shows the maximum until a minor collection updates it.
  if (jvm.flag<bool>("UseAdaptiveSizePolicy") && !jvm.flag<bool>("NeverTenure")) {
    const_cast<volatile std::uint64_t&>(jvm.counter(threshold_counter)) =
        jvm.flag<std::uint32_t>("InitialTenuringThreshold");
  }
  return start;
}

}  // namespace
}  // namespace tenure::hotspot

const tenure_subject* tenure_describe(const char* argument) {
  using namespace tenure::hotspot;
  static const tenure_subject subject =
      describe_exact({"hotspot-parallel", "-XX:+UseParallelGC -XX:ParallelGCThreads=1", policy_of,
                      find_fields, warm_parallel_up},
                     argument);
  return &subject;
}
