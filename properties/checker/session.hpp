// Plays steps on a subject and checks each. Every check throws Breach.
#pragma once

#include <exception>

#include "tenure/properties/checker/checker.hpp"
#include "tenure/properties/checker/claims.hpp"
#include "tenure/properties/checker/inspector.hpp"
#include "tenure/properties/checker/reclamation.hpp"

namespace tenure {

class Session {
 public:
  // Opens the heap, and puts a JVM's own resident and history into `settings`.
  // `record` takes a breach of the policy that a logged run goes on from.
  Session(const tenure_subject& subject, const Profile& profile, const Scenario& scenario,
          Settings& settings, const CheckOptions& options, std::function<void(Violation)> record);

  void start();
  void step(const Statement& statement);
  void expect(const Statement& statement);
  void finish();

  [[nodiscard]] const Graph& graph() const { return graph_; }
  [[nodiscard]] Capacities capacities() const;
  void add_to(Tally& tally) const;

 private:
  void allocate(const Statement& statement);
  void collect(Op op);
  void mutate(const Statement& statement);
  tenure_ref read_root(Variable variable);
  void write_root(Variable variable, tenure_ref ref);

  void on_collection(Collection kind) noexcept;
  void conclude(Op op, ObjectId fresh, tenure_ref ref, const tenure_object* place);
  void look(const tenure_usage& usage, std::optional<Collection> kind, Inspector::Walk walk,
            Observation& seen);
  void check_aftermath(Collection kind, const Observation& seen, const tenure_usage& usage,
                       ObjectId fresh) const;
  void judge(const Step& step, std::uint64_t minor_collections);
  void force_reuse();

  const tenure_subject& subject_;
  const Profile& profile_;
  const CheckOptions& options_;
  std::function<void(Violation)> record_;
  Graph graph_;
  OpenHeap heap_;
  tenure_usage usage_;  // at the end of the last step
  const Settings& settings_;
  Config config_;
  Inspector inspector_;

  // The judges. A subject has the model or the claims, or neither.
  std::optional<Follower> follower_;
  std::optional<Claims> claims_;
  std::optional<Reclamation> reclamation_;

  Observation seen_;
  std::vector<Report> reports_;  // the first report_count_ are of this step
  std::size_t report_count_ = 0;
  std::vector<std::vector<tenure_object>> snapshots_;  // for the claims
  std::exception_ptr deferred_;                        // from inside the subject's call
  bool may_collect_ = false;

  std::uint64_t steps_ = 0;
  std::uint64_t unasked_collections_ = 0;
  std::uint64_t allocations_ = 0;
  std::uint64_t refusals_ = 0;
  std::uint64_t fulls_at_last_look_ = 0;
  std::uint64_t work_until_look_ = 0;  // for subjects that may collect without saying so
  std::vector<Shape> recent_shapes_;
};

}  // namespace tenure
