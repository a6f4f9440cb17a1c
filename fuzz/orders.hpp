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
  std::atomic<std::uint64_t> lives = 0;     // that have begun to mutate
  std::atomic<std::uint64_t> measured = 0;  // how many of Orders::inputs have been started
  std::atomic<bool> corpus_kills = false;   // some stored input crashes or hangs the subject
  std::atomic<std::uint64_t> scouted = 0;   // the stored input that a scout has got to
  std::atomic<bool> survived = false;       // the scout has come to the end of them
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
  std::vector<std::size_t> killers;  // hashes of the stored inputs to leave out
};

struct Note {
  enum class Kind : std::uint8_t {
    violation,
    measured,
    copy_ended,  // the fuzzer waits for an answer
    done,        // it has measured everything, or is to be started afresh
    error,
  };
  Kind kind = Kind::done;
  std::string text;  // the input, or the error
  Violation violation;
  std::vector<std::uint32_t> features;
  int status = 0;
};

template <class Archive>
void fields(Archive& a, Orders& o) {
  a(o.plan, o.measure, o.inputs, o.killers);
}
template <class Archive>
void fields(Archive& a, Note& n) {
  a(n.kind, n.text, n.violation, n.features, n.status);
}

}  // namespace tenure::fuzz
