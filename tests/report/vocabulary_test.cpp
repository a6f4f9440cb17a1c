// A name that an adapter declares is refused, or else a counterexample can hold it.
#include "tenure/properties/subject/vocabulary.hpp"

#include <gtest/gtest.h>

#include "tenure/scenario/input_error.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure {
namespace {

Vocabulary::Knob knob_with(std::vector<const char*> values) {
  values.push_back(nullptr);
  const std::array<tenure_knob, 2> knobs{{{.name = "new", .values = values.data()}}};
  return vocabulary_of({.name = "mine", .knobs = knobs.data()}).knobs.at(0);
}

TEST(DeclaredNames, each_value_reads_back_as_itself) {
  const Vocabulary::Knob knob =
      knob_with({"null", "0", "010", "-1", "4294967295", "-Xmx20M", "two words", "K"});
  ASSERT_EQ(knob.values.size(), 8U);
  for (const auto& [setting, amount] : knob.values) {
    const Statement set{
        .op = Op::set_knob, .word = knob.word, .amount = amount, .setting = setting};
    Statement read = parse_scenario({"s.gc", format_statement({}, set)}).statements.at(0);
    read.line = 0;
    EXPECT_TRUE(read == set) << format_statement({}, set);
  }
}

TEST(DeclaredNames, what_would_read_as_something_else_is_refused) {
  for (const char* value : {"64K", "1.5", "4294967296", "0x10", "", "a;b", "a//b", "007"}) {
    EXPECT_THROW(knob_with({"7", value}), InputError) << value;
  }
}

}  // namespace
}  // namespace tenure
