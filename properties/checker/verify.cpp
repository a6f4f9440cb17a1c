#include "tenure/properties/checker/verify.hpp"

#include <fmt/format.h>

#include "tenure/properties/checker/breach.hpp"
#include "tenure/properties/checker/expectation.hpp"
#include "tenure/properties/checker/recording.hpp"

namespace tenure {
namespace {

class Verifier final : Recording {
 public:
  Verifier(const Scenario& scenario, LogReader& log, Tally& tally)
      : Recording(scenario, {}, log),
        settings_(scenario.settings),
        follower_(settings_, driver_.graph,
                  {.lazy_unlock = settings_.policy.dialect.lazy_unlock, .counts = &tally}),
        tally_(tally) {}

  std::optional<Violation> run() {
    driver_.run(*this);
    if (driver_.violation) return driver_.violation;
    if (log_.next()) {
      return Violation{.rule = Rule::log,
                       .what = "the log",
                       .expected = fmt::format("its end, after {} steps", driver_.steps),
                       .actual = "more lines",
                       .step = driver_.steps + 1};
    }
    ++tally_.cases;
    tally_.steps += driver_.steps;
    tally_.minor_collections += follower_.heap().minor_collections;
    tally_.full_collections += follower_.heap().full_collections;
    tally_.add_exactness(follower_.exactness());
    return std::nullopt;
  }

 private:
  void start() override {
    const auto describe = [](const HeapDescription& each) {
      return fmt::format("eden={} survivor={} old={} resident={}", each.capacities.eden,
                         each.capacities.survivor, each.capacities.old, each.resident);
    };
    const HeapDescription expected{capacities(settings_), settings_.resident};
    if (log_.heap() == expected) return;
    breach(Rule::sizing, "the log's first line", describe(expected), describe(log_.heap()));
  }

  void look(const Statement& statement, ObjectId fresh) override {
    const Step step{statement.op, fresh, seen_};
    const std::uint64_t collections = follower_.heap().collections();
    auto violation = follower_.follow(step);
    if (follower_.has_ended()) {
      throw StatementError(
          statement.line,
          fmt::format(
              "the log agrees until step {}. There a JVM starts to resize its spaces by measured "
              "times, so no more can be verified: record it with -XX:-UseAdaptiveSizePolicy",
              driver_.steps));
    }
    if (violation && !seen_.collected && follower_.heap().collections() != collections &&
        seen_.used == follower_.heap().used) {
      violation = {Rule::log, "the line of a step that collected", "`objects`", "no such key"};
    }
    if (!violation && !driver_.graph.ties().empty()) violation = judge_weak_roots();
    if (violation) throw Breach{std::move(*violation)};
  }

  [[nodiscard]] std::optional<Violation> judge_weak_roots() const {
    const Graph& graph = driver_.graph;
    if (!seen_.collected && seen_.notices.empty()) return std::nullopt;
    const Marks present = follower_.heap().occupants(graph.slots());
    for (const Notice& notice : graph.ties().notices) {
      if (present[notice.target] == 0) continue;
      return Violation{Rule::weak_kept, graph.describe(Link{notice.id, notice.index}),
                       graph.describe(notice.target), "null"};
    }
    const std::vector<Link> missed = cleared_references(graph, follower_.heap());
    if (missed.empty()) return std::nullopt;
    return Violation{Rule::weak_cleared, graph.describe(missed[0]), "null", "not cleared"};
  }

  void settle(const Statement& /*statement*/, ObjectId /*fresh*/) override {
    if (seen_.collected) driver_.keep_only(follower_.heap(), follower_.config());
  }

  void expect(const Statement& statement) override {
    const Graph& graph = driver_.graph;
    const Facts facts = finder_.facts_of(follower_.heap(), graph.value(statement.source));
    if (auto violation = judge_expectation(statement, graph, facts))
      throw Breach{std::move(*violation)};
  }

  const Settings& settings_;
  Follower follower_;
  Finder finder_;
  Tally& tally_;
};

}  // namespace

std::optional<Violation> verify(const Scenario& scenario, LogReader& log, Tally& tally) {
  const auto beyond = std::ranges::find_if(scenario.statements, is_beyond_policy);
  if (beyond != scenario.statements.end()) {
    throw StatementError(beyond->line,
                         "no policy knows of this statement, so no log of it can be verified");
  }
  return Verifier(scenario, log, tally).run();
}

}  // namespace tenure
