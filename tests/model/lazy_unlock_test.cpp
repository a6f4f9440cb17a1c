#include <gtest/gtest.h>

#include <sstream>

#include "shuffled.hpp"
#include "tenure/properties/checker/verify.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure {
namespace {

// Whether `verify` accepts a log in which the only object keeps age 1 in the last step. Old is
// full, so that the object stays young.
bool accepts_kept_age(std::string_view policy, const std::string& steps) {
  const std::string settings = "policy " + std::string(policy) +
                               " full-ages=reset flow=direct system-gc=full-only guarantee=padded\n"
                               "heap eden=1K survivor=256 old=64\nresident 64\n";
  Shuffled honest(parse_scenario({"", settings + "a = new byte[8]\n" + steps}), 1);
  std::string text = format_log_line(HeapDescription{honest.config.capacities, 64});
  for (std::size_t step = 1; honest.next(); ++step) {
    Observation seen = honest.seen;
    if (step == honest.scenario.statements.size()) seen.objects.at(0).age = 1;
    text += "\n" + format_log_line(step, seen);
  }
  LogReader log("log", std::make_unique<std::istringstream>(text));
  Tally tally;
  return !verify(honest.scenario, log, tally);
}

TEST(LazyUnlock, only_the_jvms_that_have_one_are_excused) {
  for (const char* policy : {"textbook", "hotspot-8", "hotspot-11"}) {
    EXPECT_FALSE(accepts_kept_age(policy, "lock a\nunlock a\ngc minor\ngc full\n")) << policy;
    EXPECT_TRUE(accepts_kept_age(policy, "lock a\ngc minor\ngc full\n")) << policy;
  }
  for (const char* policy : {"hotspot-17", "hotspot-21", "hotspot-25"}) {
    EXPECT_TRUE(accepts_kept_age(policy, "lock a\nunlock a\ngc minor\ngc full\n")) << policy;
    EXPECT_FALSE(accepts_kept_age(policy, "gc minor\ngc full\n")) << policy;
  }
}

TEST(LazyUnlock, a_monitor_that_was_seen_to_go_stays_gone_until_the_next_lock) {
  const std::string lost_its_age = "lock a\nunlock a\ngc minor\ngc full\n";
  EXPECT_FALSE(accepts_kept_age("hotspot-25", lost_its_age + "gc minor\ngc full\n"));
  EXPECT_TRUE(
      accepts_kept_age("hotspot-25", lost_its_age + "lock a\nunlock a\ngc minor\ngc full\n"));
  // With no age to lose, it showed nothing.
  EXPECT_TRUE(accepts_kept_age("hotspot-25", "lock a\nunlock a\ngc full\ngc minor\ngc full\n"));
}

}  // namespace
}  // namespace tenure
