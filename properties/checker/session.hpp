// The stage on which a subject plays: it makes the calls of each step, decides when the heap is
// worth a walk, and tells the oracles.
#pragma once

#include <exception>

#include "tenure/properties/checker/oracles.hpp"

namespace tenure {

class Session final : Stage, Inspector::Visitor {
 public:
  // Opens the heap.
  Session(const tenure_subject& subject, const Profile& profile, const Scenario& scenario,
          Settings settings, const CheckOptions& options);

  Verdict run();

 private:
  // session.cpp
  [[nodiscard]] std::optional<std::string> obstacle(const Statement& statement) const override;
  [[nodiscard]] bool lacks(const Statement& statement) const override;
  void start() override;
  void expect(const Statement& statement) override;
  void finish() override;
  [[nodiscard]] std::uint64_t minor_collections();

  // session_calls.cpp
  void play(Driver& driver, const Statement& statement) override;
  bool perform(const Statement& statement, ObjectId fresh) override;
  void settle(const Statement& statement, ObjectId fresh) override;
  tenure_ref read_root(Variable variable);
  void write_root(Variable variable, tenure_ref ref);
  bool call(const Statement& statement, tenure_ref source);
  void register_root(const Statement& statement, tenure_ref ref);
  bool store_weakly(const Statement& statement, tenure_ref value);
  void collect_in_full();
  void press(const Statement& statement);
  void read_weakly(const Statement& statement, tenure_ref holder, Part part);
  template <class Call>
  auto letting_it_collect(Call call, bool may_refuse = true);

  // session_callbacks.cpp
  void on_finalize(std::uint64_t token, tenure_ref object) noexcept;
  void act(const Statement& finalizer, tenure_ref object);
  bool may_allocate() noexcept;
  [[nodiscard]] std::uint64_t token_of(ObjectId id) const {
    return raw(graph_[id].number) << 32U | raw(id);
  }

  // session_looks.cpp
  void look(const Statement& statement, ObjectId fresh) override;
  void check_effect(const Statement& statement, ObjectId fresh);
  [[noreturn]] void rethrow_deferred() const;
  void on_collection(Collection kind) noexcept;
  void walk(const tenure_usage& usage, std::optional<Collection> after, Inspector::Walk what,
            Observation& seen);
  void reached(ObjectId id, tenure_ref ref) override;
  void ran_out() override;
  bool may_guess();
  [[nodiscard]] bool takes_reports() const {
    return profile_.has(TENURE_REPORTS_COLLECTIONS) && plan_.has(Check::layout);
  }
  void count(const Statement& statement, std::uint64_t minors, std::uint64_t fulls);

  const tenure_subject& subject_;
  const Profile& profile_;
  const CheckOptions& options_;
  Settings settings_;
  Tally unwanted_;
  Tally& tally_ = options_.tally != nullptr ? *options_.tally : unwanted_;
  CheckPlan plan_;
  Driver driver_;
  const Graph& graph_ = driver_.graph;
  OpenHeap heap_;
  tenure_usage usage_ = heap_.usage();  // at the end of the last step
  Inspector inspector_{heap_, graph_, plan_, *this};
  Scene scene_;
  Oracles oracles_{scene_};

  // Of the step that is being played.
  struct Held {
    ObjectId id = null_object;
    tenure_ref ref = 0;
  };
  const Statement* statement_ = nullptr;
  bool done_ = false;
  bool had_say_ = false;  // the subject got a call that may collect
  bool heard_ = false;    // of a collection, by a callback that is no report
  Walking walking_{};
  Held operand_;           // the object that it works on
  tenure_ref result_ = 0;  // what it gives its variable
  Observation seen_;
  std::vector<Report> reports_;  // the first report_count_ are of this step
  std::size_t report_count_ = 0;
  std::exception_ptr deferred_;  // from inside the subject's call
  std::size_t collections_after_breach_ = 0;
  bool may_collect_ = false;
  bool may_forget_ = false;  // the objects that the last walk did not reach
  bool may_refuse_ = false;
  int finalizers_running_ = 0;

  bool settled_ = false;      // nothing has had the chance to collect since a whole full collection
  std::uint64_t grants_ = 0;  // of the last `refuse`, that are left
  std::uint64_t refusals_ = 0;
  std::uint32_t thread_ = 0;
  std::uint32_t fulls_in_a_row_ = 0;  // with nothing between them, not even a finalizer
  Bytes pressed_in_vain_ = 0;         // since the last collection

  std::uint64_t fulls_at_last_walk_ = usage_.full_collections;
  Work spent_on_guesses_ = 0;  // walks that no known collection called for
};

}  // namespace tenure
