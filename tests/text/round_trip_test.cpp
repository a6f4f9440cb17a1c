// What is printed reads back the same.
#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <array>
#include <iterator>
#include <sstream>

#include "tenure/java/reading.hpp"
#include "tenure/scenario/limits.hpp"
#include "tenure/scenario/text/flags.hpp"
#include "tenure/scenario/text/log.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure {
namespace {

std::uint64_t pick(std::uint64_t least, std::uint64_t most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}

std::uint32_t pick_small(std::uint32_t least, std::uint32_t most) {
  return static_cast<std::uint32_t>(pick(least, most));
}

bool coin() { return pick(0, 1) == 1; }
Space pick_space() { return all_spaces[pick(0, all_spaces.size() - 1)]; }

// Often a multiple of K, M or G, which is printed with its unit.
std::uint64_t pick_size(std::uint64_t least, std::uint64_t most) {
  return std::max(least, round_down(pick(least, most), std::uint64_t{1} << 10 * pick(0, 3)));
}

std::uint32_t pick_length() { return static_cast<std::uint32_t>(pick_size(0, max_array_length)); }

Settings pick_flags() {
  Settings settings{.policy = presets()[pick(0, presets().size() - 1)]};
  const Policy& policy = settings.policy;
  Sizing& sizing = settings.sizing;
  sizing = {pick_size(2 * mib, max_heap_bytes), {}, {}, pick_small(1, 32), pick_small(1, 4)};
  if (coin()) sizing.young = pick_size(1, max_heap_bytes);
  if (policy.rules.geometry == Geometry::small_old && coin()) sizing.old = pick_size(1, gib);
  Tuning& tuning = settings.tuning;
  if (coin()) tuning.pretenure_bytes = pick_size(0, max_heap_bytes);
  tuning.never_tenure = policy.dialect.tenure_switches == FlagUse::obeyed && coin();
  tuning.max_threshold = tuning.never_tenure ? 16 : pick_small(0, policy.dialect.highest_threshold);
  tuning.target_survivor_percent = pick_small(0, 100);
  if (policy.rules.guarantee == Guarantee::mean) {
    tuning.handle_promotion_failure = coin();
  } else {
    tuning.average_weight_percent = pick_small(0, 100);
    tuning.promoted_padding = pick_small(0, 5);
    tuning.dead_wood_percent = pick_small(0, 100);
    tuning.always_compact_count = pick_small(1, 5);
  }
  return settings;
}

Settings pick_settings() {
  Settings settings = pick_flags();
  settings.policy.rules.dynamic_age = static_cast<DynamicAge>(pick(0, 2));
  if (coin()) {
    settings.sizing = {};
    settings.heap = {8 * pick_size(1, gib), 8 * pick_size(1, mib), 8 * pick_size(1, gib)};
  }
  settings.resident = 8 * pick(0, capacities(settings).old / 8);
  while (coin()) settings.history.push_back(pick(0, max_heap_bytes));
  return settings;
}

Shape pick_shape() {
  if (coin()) return {Kind::instance, pick_small(0, 30'000), pick_small(0, 30'000)};
  if (coin()) return {Kind::ref_array, pick_length(), 0};
  return {Kind::byte_array, 0, pick_length()};
}

Statement pick_statement(const Form& form) {
  using enum Operand;
  const auto variable = [](bool or_none) {
    return or_none && coin() ? no_variable : Variable{pick_small(0, 2)};
  };
  Statement statement{.op = form.op};
  if (form.has(result, target, holder, named)) statement.target = variable(form.has(result));
  if (form.has(source, value)) statement.source = variable(form.has(value));
  if (form.has(to)) statement.target_index = pick_length();
  if (form.has(from, skip)) statement.source_index = pick_length();
  if (form.has(count, work)) statement.amount = pick_length();
  if (form.has(number)) statement.amount = pick(0, 3);
  if (form.has(size)) statement.amount = pick_size(0, max_heap_bytes);
  if (form.has(shape)) statement.shape = pick_shape();
  if (form.has(space)) statement.space = pick_space();
  if (form.has(key)) statement.key = variable(true);
  if (form.has(name) || (form.has(as, via) && coin()))
    statement.word = word_for(coin() ? "via" : "Some_1");
  if (form.has(setting))
    coin() ? void(statement.setting = word_for("on")) : void(statement.amount = pick_length());
  if (form.has(weakness) && coin()) {
    statement.weakness = all_weaknesses.at(pick(0, 2));
    statement.amount = pick_length();
  }
  return statement;
}

Scenario pick_scenario() {
  // Names that the grammar could take for something else.
  constexpr std::array names{"heap", "flags",  "policy", "java", "copy", "old",  "in",   "age",
                             "full", "repeat", "byte",   "K",    "_1MB", "对象", "weak", "key",
                             "gc",   "it",     "then",   "via",  "set",  "look"};
  Scenario scenario{.settings = pick_settings()};
  const std::size_t first = pick(0, names.size() - 1);
  for (Variable variable{}; raw(variable) < 3; ++variable) {
    scenario.variables.emplace_back(names[(first + raw(variable)) % names.size()]);
    scenario.statements.push_back({.op = Op::assign, .target = variable});
  }
  std::size_t depth = 0;
  for (auto left = pick(0, 15); left > 0; --left) {
    const auto op = forms.at(pick(0, forms.size() - 1)).op;
    if (op == Op::end && depth == 0) continue;
    if (op == Op::end) --depth;
    if (op == Op::repeat) ++depth;
    scenario.statements.push_back(pick_statement(form_of(op)));
    if (depth > 0 && may_stride(op)) scenario.statements.back().stride = pick_small(0, 3);
  }
  scenario.statements.insert(scenario.statements.end(), depth, {.op = Op::end});
  return scenario;
}

void flags_read_back() {
  const Settings settings = pick_flags();
  RC_LOG(format_flags(settings));
  Settings read{.policy = settings.policy};
  apply_flags(format_flags(settings), read);
  if (read != settings) RC_FAIL("read back as " + format_flags(read));
}

void scenario_reads_back() {
  const Scenario scenario = pick_scenario();
  RC_LOG(format_scenario(scenario));
  Scenario read = java::parse_scenario({"printed.gc", format_scenario(scenario)});
  for (Statement& statement : read.statements) statement.line = 0;
  if (read != scenario) RC_FAIL("read back as\n" + format_scenario(read));
}

void log_reads_back() {
  const auto any = [] { return pick(0, ~std::uint64_t{1}); };
  const HeapDescription heap{{any(), any(), any()}, any()};
  const std::uint64_t step = any();
  Observation seen{{{any(), any(), any(), any()}}, pick_small(0, 16), any()};
  if (coin()) seen.placed = pick_space();
  seen.out_of_memory = !seen.placed && coin();
  seen.collected = coin();
  while (seen.collected && coin()) {
    seen.objects.push_back({ObjectNumber{any()}, null_object, pick_space(), pick_small(0, 255)});
  }
  const std::string text = format_log_line(heap) + '\n' + format_log_line(step, seen);
  LogReader reader("printed.jsonl", std::make_unique<std::istringstream>(text));
  const auto line = reader.next();
  if (reader.heap() != heap || !line || line->step != step || line->observation != seen) {
    RC_FAIL("misread: " + text);
  }
}

void check(void (*property)()) {
  rc::detail::TestParams seeded;
  seeded.seed = 1;
  seeded.maxSuccess = 500;
  rc::detail::TestListenerAdapter quiet;
  const auto result =
      rc::detail::checkProperty(rc::detail::toProperty(property), {}, seeded, quiet, {});
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << [&] {
    std::ostringstream message;
    rc::detail::printResultMessage(result, message);
    return message.str();
  }();
}

TEST(RoundTrip, Flags) { check(flags_read_back); }
TEST(RoundTrip, Scenarios) { check(scenario_reads_back); }

// In each place where an adapter's name can stand, and beside a variable of any such name.
TEST(RoundTrip, NamesThatLookLikeSomethingElse) {
  std::istringstream words(
      "new NEW null i it as via key weak then set gc full repeat expect finalize in old byte "
      "Object object values policy flags heap for try if class void static int import package "
      "java javac System XX Xmx20M _Xmx20M _XX_UseSerialGC K MB _1MB _1 x10 _");
  const std::vector<std::string> names(std::istream_iterator<std::string>(words), {});
  for (const std::string& variable : names) {
    if (variable == "new" || variable == "null") continue;
    constexpr Variable a{};
    Scenario scenario{.variables = {variable}, .statements = {{.target = a}}};
    for (const std::string& name : names) {
      const Word word = word_for(name);
      scenario.statements.insert(scenario.statements.end(),
                                 {{.word = word},
                                  {.weakness = Weakness::keys, .target = a, .word = word},
                                  {.op = Op::assign, .target = a, .word = word},
                                  {.op = Op::assign, .target = a, .source = a, .word = word},
                                  {.op = Op::store, .target = a, .source = a, .word = word},
                                  {.op = Op::set_knob, .word = word, .amount = 7},
                                  {.op = Op::set_knob, .word = word, .setting = word}});
    }
    Scenario read = java::parse_scenario({"printed.gc", format_scenario(scenario)});
    for (Statement& statement : read.statements) statement.line = 0;
    EXPECT_TRUE(read == scenario) << variable;
  }
}

TEST(RoundTrip, Logs) { check(log_reads_back); }

}  // namespace
}  // namespace tenure
