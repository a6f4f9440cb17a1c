#pragma once

#include <functional>

#include "tenure/model/collections.hpp"
#include "tenure/properties/checker/driver.hpp"
#include "tenure/properties/checker/expectation.hpp"
#include "tenure/properties/subject/profile.hpp"

namespace tenure {

// The model on its own, with no subject to follow.
class Machine final : Stage {
 public:
  // The scenario gives the settings and the variables, and must outlive the machine.
  explicit Machine(const Scenario& scenario, const Layout& layout = {}, Witness* witness = nullptr);

  // Runs a step that has no obstacle.
  void step(const Statement& statement) { driver_.step(statement, *this); }
  // Runs the scenario, and returns its first failed `expect`. Throws StatementError.
  std::optional<Violation> run();
  // Runs this many steps in the place of a subject. Returns the statements that it had to skip.
  std::vector<std::size_t> stand_in_for(const Profile& subject, std::uint64_t steps);

  // Called in each step, while the graph still holds every object that the trace mentions.
  std::function<void(const Statement&, ObjectId fresh)> on_step;
  // For a caller that reads no trace.
  void drop_reasons() { trace_.wanted = false; }

  [[nodiscard]] const Config& config() const { return config_; }
  [[nodiscard]] const Graph& graph() const { return driver_.graph; }
  [[nodiscard]] const Heap& heap() const { return heap_; }
  [[nodiscard]] std::uint64_t steps() const { return driver_.steps; }
  [[nodiscard]] const Fuel& fuel() const { return driver_.fuel; }

  // Of the last step.
  [[nodiscard]] std::size_t statement() const { return position_.statement; }  // in a whole run
  [[nodiscard]] const Trace& trace() const { return trace_; }
  [[nodiscard]] bool collected() const { return collected_; }
  [[nodiscard]] bool refused() const { return refused_; }
  [[nodiscard]] Observation observation() const;

 private:
  [[nodiscard]] std::optional<std::string> obstacle(const Statement& statement) const override;
  bool perform(const Statement& statement, ObjectId fresh) override;
  void look(const Statement& statement, ObjectId fresh) override;
  void settle(const Statement& statement, ObjectId fresh) override;
  void expect(const Statement& statement) override;
  void loosen_ties(const Statement& statement, bool after_full);

  Config config_;
  Driver driver_;
  Heap heap_;
  Trace trace_;
  Witness no_witness_;
  Witness& witness_;
  Finder finder_;
  Position position_;
  const Profile* subject_ = nullptr;
  std::optional<std::uint64_t> last_step_;
  std::optional<Space> placed_;
  bool refused_ = false;
  bool collected_ = false;
};

// The heap's objects as a log lists them.
std::vector<Placement> placements(const Graph& graph, const Heap& heap);

}  // namespace tenure
