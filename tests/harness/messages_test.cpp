// A report says what happened, where a user could be misled.
#include <gmock/gmock.h>

#include <cstring>

#include "subjects.hpp"
#include "tenure/properties/search/counterexample.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure {
namespace {

using testing::HasSubstr;

const tenure_subject& real() { return *load_library(find_subject("heap")); }

std::string report_of(const tenure_subject& subject, const std::string& text) {
  const Scenario scenario = parse_scenario({"s.gc", text}, {});
  const auto violation = check(subject, profile_of(&subject), scenario).violation;
  return violation ? describe(*violation, scenario) : "passes";
}

TEST(Messages, say_which_collection_of_a_step_lost_the_object) {
  tenure_subject bent = real();
  bent.get_root = [](void* heap, std::uint32_t slot) {
    tenure_usage usage{};
    real().usage(heap, &usage);
    return usage.full_collections == 0 ? real().get_root(heap, slot) : 0;
  };
  EXPECT_THAT(
      report_of(bent, "policy textbook; a = new byte[8]; gc full"),
      HasSubstr("after collection 2 of this step, a full one; all was well after a minor one"));
}

TEST(Messages, name_the_object_that_a_slot_holds_in_place_of_the_right_one) {
  tenure_subject bent = real();
  bent.collect = [](void* heap, tenure_collection kind) {
    real().store(heap, real().get_root(heap, 0), 0, real().get_root(heap, 2));
    real().collect(heap, kind);
  };
  EXPECT_THAT(
      report_of(
          bent,
          "t = new Object[1]; a = new byte[8]; b = new byte[99]; t[0] = a; a = null; gc minor"),
      testing::AllOf(HasSubstr("expected  #2"), HasSubstr("actual    #3 (b, byte[99])")));
}

TEST(Messages, count_no_garbage_as_live_in_the_bound_on_memory) {
  tenure_subject bent = real();
  bent.claims = 0;
  bent.usage = [](void* heap, tenure_usage* usage) {
    real().usage(heap, usage);
    usage->footprint_bytes += usage->full_collections << 30U;
  };
  EXPECT_THAT(report_of(bent, "repeat 2000 { new byte[976] }; gc full"),
              testing::ContainsRegex("never over [0-9]{4} bytes live"));
}

TEST(Interface, an_adapter_of_the_first_version_ends_where_it_did) {
  tenure_subject old = real();
  old.version = 1;
  const std::size_t size = offsetof(tenure_subject, jvm_options);
  std::memset(reinterpret_cast<char*>(&old) + size, 0xff, sizeof old - size);
  EXPECT_EQ(size, 248U);
  EXPECT_EQ(report_of(old, "a = new byte[8]; gc minor; gc full"), "passes");
  EXPECT_FALSE(profile_of(&old).can(Capability::weak_roots));
}

}  // namespace
}  // namespace tenure
