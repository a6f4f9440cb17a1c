#include <gtest/gtest.h>

#include <sstream>

#include "tenure/properties/checker/verify.hpp"
#include "tenure/properties/search/counterexample.hpp"
#include "tenure/properties/search/files.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure {
namespace {

struct Recording {
  explicit Recording(std::filesystem::path path) : scenario(parse_scenario(read_source(path))) {
    LogReader log(path.replace_extension(".jsonl"));
    heap = log.heap();
    while (auto line = log.next()) steps.push_back(line->observation);
  }

  std::optional<Violation> verify(Tally& tally) const {
    std::string text = format_log_line(heap);
    for (std::size_t i = 0; i < steps.size(); ++i) text += "\n" + format_log_line(i + 1, steps[i]);
    LogReader log("log", std::make_unique<std::istringstream>(text));
    return tenure::verify(scenario, log, tally);
  }
  [[nodiscard]] Violation violation() const {
    Tally tally;
    return verify(tally).value_or(Violation{.frame = "none"});
  }

  Scenario scenario;
  HeapDescription heap;
  std::vector<Observation> steps;
};

std::vector<std::filesystem::path> recordings() {
  return scenario_files({"corpus/examples", "corpus/recordings"});
}

TEST(Recordings, real_jvms_agree_with_the_model_exactly) {
  Tally tally;
  for (const auto& path : recordings()) {
    const Recording recording(path);
    if (const auto violation = recording.verify(tally))
      ADD_FAILURE() << path << describe(*violation, recording.scenario);
  }
  EXPECT_GE(tally.cases, 74U);
  EXPECT_GT(tally.exactness.hidden, 20U);
  EXPECT_EQ(tally.exactness.loose, 0U);
}

TEST(Recordings, a_weak_root_cleared_by_the_wrong_collection_is_caught) {
  Recording early("corpus/examples/weak-roots.gc");
  Recording late = early;
  std::swap(early.steps.at(12).notices, early.steps.at(13).notices);
  EXPECT_EQ(early.violation().signature(), "weak-kept");
  late.steps.at(12).notices.clear();
  EXPECT_EQ(late.violation().signature(), "weak-cleared");
}

TEST(Recordings, one_wrong_value_is_caught_at_its_step) {
  using Tamper = void (*)(Observation&);
  const std::array<Tamper, 5> tampers{
      [](Observation& seen) { seen.objects.back().age += 2; },
      [](Observation& seen) {
        seen.objects.back().space =
            seen.objects.back().space == Space::old ? Space::to : Space::old;
      },
      [](Observation& seen) { seen.used[Space::old] += 8; },
      [](Observation& seen) { seen.threshold = seen.threshold == 7 ? 8 : 7; },
      [](Observation& seen) { seen.objects.pop_back(); }};
  std::size_t tried = 0;
  for (const auto& path : recordings()) {
    const Recording original(path);
    for (std::size_t step = 0; step < original.steps.size(); ++step) {
      if (original.steps[step].objects.empty()) continue;
      Recording recording = original;
      tampers.at(tried++ % tampers.size())(recording.steps[step]);
      EXPECT_EQ(recording.violation().step, step + 1)
          << path << " tamper " << (tried - 1) % tampers.size();
    }
  }
  EXPECT_GT(tried, 1000U);
}

TEST(Recordings, a_wrong_log_names_the_rule) {
  const Recording original("corpus/examples/age-threshold-1.gc");
  const auto broken_by = [&](auto tamper) {
    Recording recording = original;
    tamper(recording, recording.steps[2]);
    return recording.violation().signature();
  };
  EXPECT_EQ(broken_by([](auto&, auto& seen) { seen.objects[1].age = 2; }), "age-threshold");
  EXPECT_EQ(broken_by([](auto&, auto& seen) { seen.objects[1].age = 16; }), "age-fits-4-bits");
  EXPECT_EQ(broken_by([](auto&, auto& seen) { seen.threshold = 0; }), "dynamic-age");
  EXPECT_EQ(broken_by([](auto&, auto& seen) { seen.used[Space::from] = 0; }), "used-bytes");
  EXPECT_EQ(broken_by([](auto&, auto& seen) { seen.objects.pop_back(); }), "no-live-object-lost");
  EXPECT_EQ(broken_by([](auto&, auto& seen) { seen.full_collections = 1; }), "pause");
  EXPECT_EQ(broken_by([](auto&, auto& seen) { seen.collected = false; }), "log");
  EXPECT_EQ(broken_by([](auto& all, auto&) { all.steps.pop_back(); }), "log");
  EXPECT_EQ(broken_by([](auto& all, auto& seen) { all.steps.push_back(Observation(seen)); }),
            "log");
  EXPECT_EQ(broken_by([](auto& all, auto&) { all.heap.resident = 0; }), "sizing");
}

}  // namespace
}  // namespace tenure
