// What a user wrote: a scenario, a Java listing, or a mixture of the two. See docs/java.md.
#pragma once

#include "tenure/scenario/input_error.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure {

// What a text says of a run on a real JVM.
struct JavaRun {
  bool from_java = false;
  bool asks_jvm = false;  // it names no policy, so the answer must be the JVM's
  bool names_collector = false;
  bool has_any_size = false;  // it gives no heap size, and stands in the smallest default heap
  bool ends_out_of_memory = false;  // at the first allocation that fails
  std::string left_out;             // a flag that would change a JVM's answer, and not the model's
  Bytes garbage_of_prints = 0;
  std::uint32_t ended_at = 0;  // the line of the allocation that failed, if any
};

namespace java {

// A listing's look at an object's header is the statement `a = a`, which no other Java becomes.
constexpr bool shows_mark_word(const Statement& statement) {
  return statement.op == Op::assign && statement.target == statement.source;
}

struct Reading {
  Scenario scenario;
  JavaRun java;
};

// The text asks what a JVM does, and that depends on the JVM's choice of a collector.
struct NoCollector : InputError {
  NoCollector(const InputError& error, Source text) : InputError(error), source(std::move(text)) {}
  Source source;
};

// Both throw InputError, with the file, line, column and cause.
Scenario parse_scenario(const Source& source, const PolicyChoice& policy = {});
// It also follows a Java program on the model, to where an OutOfMemoryError ends it. When
// comparing, the JVM is one that chooses the fallback policy.
Reading read_run(const Source& source, const PolicyChoice& policy, bool is_comparing = false);

}  // namespace java
}  // namespace tenure
