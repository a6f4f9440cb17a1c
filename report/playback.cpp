#include "tenure/report/playback.hpp"

#include <algorithm>
#include <utility>

#include "tenure/properties/checker/recording.hpp"
#include "tenure/properties/checker/verify.hpp"
#include "tenure/scenario/limits.hpp"
#include "tenure/scenario/reach.hpp"

namespace tenure::report {
namespace {

// Shows each moment to the watcher, and then makes it the past.
class Player {
 public:
  Player(const Playback& playback, const Watcher& watch) : playback_(playback), watch_(watch) {
    past_.used[Space::old] = playback.scenario.settings.resident;
    past_.roots.resize(playback.scenario.variables.size());
  }

  std::optional<Violation> play_model() {
    Machine machine(playback_.scenario, playback_.layout);
    machine.on_step = [&](const Statement& statement, ObjectId fresh) {
      show({machine.steps(), statement, machine.config(), machine.graph(), machine.heap(),
            machine.trace(), past_, fresh, placed_in(machine.trace()), machine.collected(), nullptr,
            false, &machine});
    };
    return machine.run();
  }

  void follow(LogReader& log) {
    // They have been judged, and one that failed would end the playback.
    Scenario scenario = playback_.scenario;
    std::erase_if(scenario.statements,
                  [](const Statement& each) { return is_expectation(each.op); });
    std::uint64_t collections = 0;
    Tally unused;
    verify(scenario, log, unused, playback_.layout, [&](const FollowedStep& followed) {
      const Follower& model = followed.follower;
      const bool logged = followed.number <= playback_.logged_steps;
      const bool collected =
          std::exchange(collections, model.heap().collections()) != model.heap().collections();
      show({followed.number, followed.statement, model.config(), followed.graph, model.heap(),
            model.trace(), past_, followed.step.fresh, placed_in(model.trace()), collected,
            logged ? &followed.step.seen : nullptr, !followed.agrees || !logged});
    });
  }

  // What a subject said of itself, with no model beside it.
  class Account final : Recording {
   public:
    Account(Player& player, const Playback& playback, LogReader& log)
        : Recording(playback.scenario, playback.layout, log),
          player_(player),
          config_(playback.scenario.settings),
          heap_(playback.scenario.settings) {}
    void run() { driver_.run(*this); }

   private:
    [[nodiscard]] std::optional<std::string> obstacle(const Statement& statement) const override {
      return player_.playback_.profile.vocabulary.limit(statement, driver_.graph);
    }

    void look(const Statement& statement, ObjectId fresh) override {
      const Graph& graph = driver_.graph;
      if (player_.playback_.insight == Insight::totals) assume_objects(graph, heap_, fresh, seen_);
      adopt(heap_, graph, seen_, fresh);
      player_.show({driver_.steps, statement, config_, graph, heap_, no_reasons_, player_.past_,
                    fresh, seen_.placed, seen_.collected, &seen_});
    }

    void settle(const Statement& /*statement*/, ObjectId fresh) override {
      if (!seen_.collected) return;
      Marks kept = ever_visible(driver_.graph, fresh);
      for (const Placement& object : seen_.objects) kept[object.id] = 1;
      driver_.graph.keep_only(kept);
    }

    Player& player_;
    const Config config_;
    Heap heap_;
    const Trace no_reasons_;
  };

 private:
  static std::optional<Space> placed_in(const Trace& trace) {
    const auto* last = trace.entries.empty() ? nullptr : std::get_if<Event>(&trace.entries.back());
    if (last == nullptr) return std::nullopt;
    if (last->outcome == Outcome::placed_in_eden) return Space::eden;
    if (last->outcome == Outcome::placed_in_from) return Space::from;
    if (last->outcome == Outcome::placed_in_old) return Space::old;
    return std::nullopt;
  }

  // A subject with no spaces lists no objects. The checker has seen that it kept the reachable
  // ones, so those stand for its heap, with whatever has been allocated since.
  static void assume_objects(const Graph& graph, const Heap& before, ObjectId fresh,
                             Observation& seen) {
    seen.objects.clear();
    seen.used = seen.collected ? BySpace<Bytes>{} : before.used;
    if (seen.collected) {
      const Marks live = ever_visible(graph, fresh);
      for (const Cell& cell : before.cells[Space::old]) {
        if (live[cell.id] == 0) continue;
        seen.objects.push_back({graph[cell.id].number, cell.id, Space::old});
        seen.used[Space::old] += cell.size;
      }
    }
    if (fresh == null_object || seen.out_of_memory) return;
    seen.placed = Space::old;
    seen.used[Space::old] += graph[fresh].size;
  }

  void show(const Moment& moment) {
    const Graph& graph = moment.graph;
    const Statement& statement = moment.statement;
    past_.births.resize(graph.slots());
    if (moment.fresh != null_object)
      past_.births[moment.fresh] = {statement.target, statement.line};
    if (moment.step <= last_step_) watch_(moment);

    past_.used = moment.heap.used;
    // A finalizer may have assigned any variable.
    if (!graph.ties().notices.empty()) std::ranges::copy(graph.roots(), past_.roots.begin());
    if (statement.target != no_variable) {
      past_.roots[statement.target] = moment.value(statement.target);
    }
    const auto header = [&](ObjectId id) {
      return id == null_object ? 0 : graph.layout().header_of(graph[id].shape.kind);
    };
    if (moment.collected) {
      past_.headers = {};
      for (const Space space : all_spaces) {
        for (const Cell& cell : moment.heap.cells[space]) past_.headers[space] += header(cell.id);
      }
    } else if (moment.placed) {
      past_.headers[*moment.placed] += header(moment.fresh);
    }
  }

  const Playback& playback_;
  const Watcher& watch_;
  const std::uint64_t last_step_ = playback_.last_step();
  Past past_;
};

}  // namespace

void adopt(Heap& heap, const Graph& graph, const Observation& seen, ObjectId fresh) {
  if (seen.collected) {
    heap.cells = {};
    for (const Placement& object : seen.objects) {
      if (object.id == null_object) continue;
      heap.place(object.space, {object.id, object.age, graph[object.id].size});
    }
  }
  const bool listed = std::ranges::count(seen.objects, fresh, &Placement::id) != 0;
  if (seen.placed && fresh != null_object && !listed) {
    heap.place(*seen.placed, {.id = fresh, .size = graph[fresh].size});
  }
  heap.used = seen.used;
  heap.threshold = seen.threshold;
  heap.full_collections = seen.full_collections;
}

std::uint64_t Playback::last_step() const {
  const std::uint64_t steps = count_steps(scenario.statements);
  if (!log) return steps;
  if (insight != Insight::reasons) return logged_steps;
  const bool ends_it = violation && violation->rule != Rule::expectation;
  return ends_it ? std::min(violation->step, steps) : steps;
}

Playback playback_of_subject(Scenario scenario, std::string name, const Profile& declared,
                             const Verdict& verdict, LogFile log) {
  Profile profile = declared;
  if (std::ranges::any_of(scenario.statements, [&](const Statement& each) {
        return is_beyond_policy(each) || ends_policy(each, declared);
      })) {
    profile.claims = 0;
  }
  Settings& settings = scenario.settings;
  profile.flags.apply_to(settings);
  settings.resident = verdict.resident;
  settings.history = verdict.history;
  Insight insight = Insight::reasons;
  if (!profile.follows_model()) insight = profile.claims != 0 ? Insight::spaces : Insight::totals;
  if (insight == Insight::totals) settings.resident = 0;
  if (insight == Insight::spaces && verdict.capacities.eden != 0) {
    settings.heap = verdict.capacities;
  }

  if (log.count_lines() == 0) {
    log.append(format_log_line({capacities(settings), settings.resident}) + '\n');
  }
  const std::uint64_t steps = log.count_lines() - 1;
  // A blank line for the step that the subject never finished lets the model take that step too.
  if (insight == Insight::reasons && steps < count_steps(scenario.statements)) {
    log.append(format_log_line(steps + 1, {}) + '\n');
  }
  return {std::move(scenario), profile.layout, insight,           std::move(name),
          std::move(log),      steps,          verdict.violation, profile};
}

Playback playback_of_log(Scenario scenario, LogFile log, std::optional<Violation> violation) {
  std::string name = log.name();
  return {.scenario = std::move(scenario),
          .subject = std::move(name),
          .log = std::move(log),
          .logged_steps = max_steps,
          .violation = std::move(violation)};
}

std::optional<Violation> play(const Playback& playback, const Watcher& watch) {
  Player player(playback, watch);
  if (!playback.log) return player.play_model();
  LogReader log = playback.log->read();
  playback.insight == Insight::reasons ? player.follow(log)
                                       : Player::Account(player, playback, log).run();
  return playback.violation;
}

}  // namespace tenure::report
