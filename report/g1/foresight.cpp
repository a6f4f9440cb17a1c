#include "tenure/report/g1/foresight.hpp"

#include <fmt/format.h>

#include <bit>

#include "tenure/properties/checker/breach.hpp"
#include "tenure/properties/checker/expectation.hpp"
#include "tenure/scenario/reach.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure::report {

Foresight::Foresight(const Scenario& its_scenario, const JavaRun& run)
    : driver_(its_scenario, {}),
      scenario(its_scenario),
      forecast(scenario.settings, graph, run.from_java),
      ends_out_of_memory_(run.ends_out_of_memory) {}

std::optional<Violation> Foresight::run(std::function<void(const Foresight&)> watch) {
  watch_ = std::move(watch);
  driver_.run(*this);
  return violation_;
}

// Of what no policy knows, a Java program has only a WeakReference.
bool Foresight::lacks(const Statement& next) const {
  const bool is_weak_reference =
      next.weakness == Weakness::values || next.op == Op::store_weak || next.op == Op::load_weak;
  return is_beyond_policy(next) && !is_weak_reference;
}

std::optional<std::string> Foresight::obstacle(const Statement& next) const {
  if (!lacks(next)) return std::nullopt;
  return "G1's forecast has no rule for this statement: run it under another policy";
}

bool Foresight::perform(const Statement& next, ObjectId its_fresh) {
  statement = next;
  fresh = its_fresh;
  if (const auto found = followed.find(graph[fresh].number); found != followed.end())
    found->second = fresh;
  if (reads_weak_reference()) {
    const ObjectId id = graph.ties()[graph.link_of(statement)].value;
    was_in_doubt = forecast.fate_of(id, graph.reachable()[id] != 0) == g1::Fate::perhaps_freed;
  }
  return forecast.take(statement, fresh);
}

void Foresight::settle(const Statement& /*next*/, ObjectId /*its_fresh*/) {
  const bool ran_out = forecast.pause() == g1::Pause::out_of_memory;
  if (assigns(statement.op) && !ran_out)
    forecast.hold(statement.target, fresh != null_object ? fresh : value(statement.target));
  if (statement.op == Op::gc_full) {
    const Marks live = graph.reachable();
    graph.ties().for_each_entry([&](Link link, const WeakTable& /*table*/, const Entry& entry) {
      if (entry.value != null_object && live[entry.value] == 0) driver_.graph.clear(link);
    });
  }
  watch_(*this);
  if (ran_out && ends_out_of_memory_) throw Breach{};
  if (graph.slots() <= most_slots_) return;
  Marks kept = ever_visible(graph, null_object);
  for (const auto& [number, id] : followed) kept[id] = 1;
  driver_.keep_only(kept);
  most_slots_ = graph.slots() + static_cast<std::size_t>(std::ranges::count(kept, 1));
}

void Foresight::expect(const Statement& line) {
  const g1::Collections collections = forecast.collections();
  const g1::Range threshold = forecast.young_collection().threshold;
  Facts facts{.threshold = static_cast<std::uint32_t>(threshold.most),
              .minor_collections = collections.young.least,
              .full_collections = collections.full};
  bool is_certain = line.op == Op::expect_threshold
                        ? threshold.is_certain()
                        : line.op != Op::expect_used && !collections.were_regions_short &&
                              (line.op != Op::expect_minor || collections.young.is_certain());
  std::string doubt = "it depends on timing";
  if (const ObjectId id = value(line.source); id != null_object) {
    const g1::Places places = forecast.places_of(id);
    const auto age = static_cast<std::uint32_t>(std::countr_zero(places.ages().to_ulong()));
    const Space space = places.young.none() ? Space::old : age == 0 ? Space::eden : Space::from;
    facts.object = {.space = space, .age = age};
    is_certain =
        line.op == Op::expect_age
            ? places.ages().count() == 1
            : places.young.none() || (places.old.none() && (age != 0 || places.young == 1));
    doubt += ": " + to_string(places);
  }
  const std::optional<Violation> seen =
      is_certain ? judge_expectation(line, graph, facts)
                 : Violation{Rule::expectation, "what G1 does", "that this is certain", doubt};
  if (!seen) return;
  driver_.record(*seen);
  violation_ = driver_.violation;
}

}  // namespace tenure::report
