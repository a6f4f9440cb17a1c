// A scenario played step by step, on the model alone or along what a collector did.
// The story, the life of an object and the page are all told from the same moments.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "tenure/java/reading.hpp"
#include "tenure/properties/checker/checker.hpp"
#include "tenure/properties/checker/machine.hpp"
#include "tenure/report/log_file.hpp"

namespace tenure::report {

// How much can be said of a run.
enum class Insight : std::uint8_t {
  reasons,  // the model ran
  spaces,   // the subject follows no whole policy, but says where its objects are
  objects,  // it gives no spaces or sizes: the objects that it must hold are in old, and count 1
};

struct Playback {
  Scenario scenario;  // with the settings that were in force
  Layout layout;
  Insight insight = Insight::reasons;
  std::string subject;  // empty for the model alone
  std::optional<LogFile> log;
  std::uint64_t logged_steps = 0;
  std::optional<Violation> violation;
  std::optional<Profile> profile;  // of a subject that ran here
  JavaRun java;

  // G1 has no model, so with no log a forecast is all that can be told: see g1/story.hpp.
  [[nodiscard]] bool is_forecast() const { return !log && is_g1(scenario.settings.policy); }
  // The step at which a violation ends it, or else the scenario's last.
  [[nodiscard]] std::uint64_t last_step() const;
  [[nodiscard]] bool fails_at(std::uint64_t step) const;
};

// `log` is the one that the worker wrote on its way to this verdict.
Playback playback_of_subject(Scenario scenario, std::string name, const Profile& profile,
                             const Verdict& verdict, LogFile log);
// `violation` is what verify() made of this log.
Playback playback_of_log(Scenario scenario, LogFile log, std::optional<Violation> violation);

struct Birth {
  Variable variable = no_variable;
  std::uint32_t line = 0;
};

// What the heap no longer shows once a step has run.
struct Past {
  BySpace<Bytes> used;
  BySpace<Bytes> headers;        // the part of `used` that is object headers
  By<Variable, ObjectId> roots;  // as a collection in this step finds them
  By<ObjectId, Birth> births;    // the step's new object too
  std::vector<Statement> means;  // the latest of each knob, way to store, `refuse` and `look`
};

// Right after one step. The graph still has the objects that the step freed.
struct Moment {
  const Playback& playback;
  std::uint64_t step;
  const Statement& statement;
  const Config& config;
  const Graph& graph;
  const Heap& heap;
  const Trace& trace;  // empty without Insight::reasons
  const Past& past;
  ObjectId fresh;
  std::optional<Space> placed;
  bool collected;
  const Observation* seen = nullptr;  // the subject's own account, if it got that far
  bool disputed = false;              // the model expected this, and the subject did not do it
  const Machine* machine = nullptr;   // when the model runs alone

  [[nodiscard]] Insight insight() const { return playback.insight; }
  [[nodiscard]] bool fails() const { return playback.fails_at(step); }
  // The model goes no further beside a collector that it disputes, or that has begun to resize.
  [[nodiscard]] bool is_last(std::uint64_t last_step) const {
    return step == last_step || disputed || (machine == nullptr && heap.is_resizing());
  }
  // What a variable holds once the step is over.
  [[nodiscard]] ObjectId value(Variable variable) const {
    return placed && variable == statement.target ? fresh : graph.value(variable);
  }
};

inline Bytes header_of(const Graph& graph, ObjectId id) {
  return id == null_object ? 0 : graph.layout().header_of(graph[id].shape.kind);
}

// Brings a heap up to date with what a subject said of the next step.
void adopt(Heap& heap, const Graph& graph, const Observation& seen, ObjectId fresh);

using Watcher = std::function<void(const Moment&)>;

// Shows the steps up to last_step(). Returns the run's violation: on the model alone, its first
// failed `expect`. Throws StatementError.
std::optional<Violation> play(const Playback& playback, const Watcher& watch);

}  // namespace tenure::report
