// The subject `hotspot`: a live JVM with the Serial collector.
#include <fmt/format.h>

#include "tenure/hotspot/exact_subject.hpp"
#include "tenure/hotspot/refusal.hpp"

namespace tenure::hotspot {
namespace {

constexpr std::uint32_t longest_cycle = 200;

std::string policy_of(const Jdk& jdk) { return fmt::format("hotspot-{}", jdk.version); }

SpaceFields find_fields(const Jvm& jvm) {
  const Address heap = read(jvm.field({"Universe::_collectedHeap"}));
  const Address young =
      read(heap + jvm.field({"SerialHeap::_young_gen", "GenCollectedHeap::_young_gen",
                             "GenCollectedHeap::_gens"}));
  const Address old =
      read(heap + (jvm.version() == 8
                       ? jvm.field({"GenCollectedHeap::_gens"}) + sizeof(Address)
                       : jvm.field({"SerialHeap::_old_gen", "GenCollectedHeap::_old_gen"})));
  return {.spaces = {young + jvm.field({"DefNewGeneration::_eden_space"}),
                     young + jvm.field({"DefNewGeneration::_from_space"}),
                     young + jvm.field({"DefNewGeneration::_to_space"}),
                     old + jvm.field({"TenuredGeneration::_the_space",
                                      "OneContigSpaceCardGeneration::_the_space"})},
          .bottom_offset = jvm.field({"ContiguousSpace::_bottom", "Space::_bottom"}),
          .top_offset = jvm.field({"ContiguousSpace::_top"}),
          .end_offset = jvm.field({"ContiguousSpace::_end", "Space::_end"}),
          .threshold = young + jvm.field({"DefNewGeneration::_tenuring_threshold"})};
}

// It leaves the dead-wood cycle at its beginning.
Start warm_serial_up(const Jvm& jvm, const Spaces& spaces, const tenure_config& config) {
  if (config.always_compact_count > longest_cycle) {
    throw Refusal(fmt::format(
        "a JVM starts with MarkSweepAlwaysCompactCount full collections, so it may be at most {}",
        longest_cycle));
  }
  Start start = warm_up(jvm, spaces, config, config.always_compact_count);
  // From JDK 25 the average takes a sample of full collections too.
  if (jvm.version() < 25) start.history.clear();
  return start;
}

}  // namespace
}  // namespace tenure::hotspot

const tenure_subject* tenure_describe(const char* argument) {
  using namespace tenure::hotspot;
  static const tenure_subject subject = describe_exact(
      {"hotspot", "-XX:+UseSerialGC", policy_of, find_fields, warm_serial_up}, argument);
  return &subject;
}
