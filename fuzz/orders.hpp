// What passes between a campaign and one of its fuzzers.
#pragma once

#include <atomic>

#include "tenure/fuzz/encoding.hpp"
#include "tenure/properties/search/case_source.hpp"
#include "tenure/properties/worker/protocol.hpp"

namespace tenure::fuzz {

// Set for a fuzzer that a campaign started. Any other that is supervised is a worker.
constexpr const char* campaign_variable = "TENURE_CAMPAIGN";
constexpr int scoreboard_descriptor = protocol::board_descriptor + 1;

// Shared memory.
struct Scoreboard {
  std::atomic<std::uint64_t> runs = 0;
  std::atomic<std::uint64_t> steps = 0;
  std::atomic<std::uint64_t> collections = 0;
  std::atomic<std::uint64_t> allocations = 0;
  std::atomic<std::uint64_t> refusals = 0;
  std::atomic<std::uint64_t> measured = 0;  // how many of Orders::inputs have been started
  std::atomic<std::uint64_t> loaded = 0;    // stored inputs, or 0 once it has begun to mutate
  Tally tally;                              // to be read only once the fuzzer has ended

  // The fuzzer waits while it has used more processor time than the campaign allows it.
  std::atomic<double> seconds_used = 0;
  std::atomic<double> seconds_allowed = 0;

  // The input that is running, or that ran last.
  std::array<char, max_input_bytes> input{};
  std::atomic<std::size_t> input_size = 0;
};

// The first message that a fuzzer gets.
struct Orders {
  Plan plan;
  bool measure = false;  // these inputs, in place of fuzzing
  std::vector<std::string> inputs;
  std::vector<std::size_t> killers;  // sorted hashes of the inputs to leave out
  // It passes over this many stored inputs, and then is done when it has loaded the rest. So a
  // corpus with many killers is run twice, and not once for each of them.
  std::uint64_t resume_at = 0;
  Exclusions exclusions{};
  std::optional<std::string> first_input = std::nullopt;  // that SIGKILL cut short
};

struct Note {
  enum class Kind : std::uint8_t {
    violation,
    measured,
    done,  // it has measured everything, or is to be started afresh
    error,
  };
  Kind kind = Kind::done;
  std::string text;  // the input, or the error
  Violation violation;
  std::vector<std::uint32_t> features;
};

template <class Archive>
void fields(Archive& a, Orders& o) {
  a(o.plan, o.measure, o.inputs, o.killers, o.resume_at, o.exclusions, o.first_input);
}
template <class Archive>
void fields(Archive& a, Note& n) {
  a(n.kind, n.text, n.violation, n.features);
}

}  // namespace tenure::fuzz
