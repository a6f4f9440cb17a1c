#include "tenure/report/playback.hpp"

#include <algorithm>
#include <utility>

#include "tenure/properties/checker/breach.hpp"
#include "tenure/properties/checker/follow/follower.hpp"
#include "tenure/properties/checker/recording.hpp"
#include "tenure/properties/subject/check_plan.hpp"
#include "tenure/scenario/limits.hpp"
#include "tenure/scenario/reach.hpp"

namespace tenure::report {
namespace {

std::optional<Space> placed_in(const Trace& trace) {
  const auto* last = trace.entries.empty() ? nullptr : std::get_if<Event>(&trace.entries.back());
  if (last == nullptr) return std::nullopt;
  if (last->outcome == Outcome::placed_in_eden) return Space::eden;
  if (last->outcome == Outcome::placed_in_from) return Space::from;
  if (last->outcome == Outcome::placed_in_old) return Space::old;
  return std::nullopt;
}

// Whether it bears on later steps in a way that the graph does not show.
bool is_means(const Statement& statement) {
  const Op op = statement.op;
  const bool names_no_object = !form_of(op).has(Operand::source, Operand::value);
  return (form_of(op).role == Role::runtime_step && names_no_object && op != Op::gc_step) ||
         ((op == Op::store || op == Op::act_on) && statement.word != no_word);
}

// Shows each moment to the watcher, and then makes it the past.
struct Player {
  Player(const Scenario& scenario, const Watcher& watcher) : watch(watcher) {
    past.used = Heap(scenario.settings).used;
    past.roots.resize(scenario.variables.size());
  }

  void show(const Moment& moment) {
    const Graph& graph = moment.graph;
    const Statement& statement = moment.statement;
    past.births.resize(graph.slots());
    if (moment.fresh != null_object) past.births[moment.fresh] = {statement.target, statement.line};
    watch(moment);

    past.used = moment.heap.used;
    // A finalizer may have assigned any variable.
    if (!graph.ties().notices.empty()) std::ranges::copy(graph.roots(), past.roots.begin());
    if (statement.target != no_variable)
      past.roots[statement.target] = moment.value(statement.target);
    if (is_means(statement)) {
      std::erase_if(past.means, [&](const Statement& each) {
        return each.op == statement.op && each.word == statement.word;
      });
      past.means.push_back(statement);
    }
    if (moment.collected) {
      past.headers = {};
      for (const Space space : all_spaces) {
        for (const Cell& cell : moment.heap.cells[space])
          past.headers[space] += header_of(graph, cell.id);
      }
    } else if (moment.placed) {
      past.headers[*moment.placed] += header_of(graph, moment.fresh);
    }
  }

  const Watcher& watch;
  Past past;
};

// What a log says, with the model beside it if there are reasons to give. It judges nothing, and
// skips the statements that the checker did.
class Replay final : Recording {
 public:
  Replay(const Playback& playback, LogReader& log, Player& player)
      : Recording(playback.scenario, playback.layout, log), playback_(playback), player_(player) {
    if (playback.insight != Insight::reasons) return;
    const bool lazy_unlock = playback.profile ? playback.profile->has(TENURE_LAZY_UNLOCK)
                                              : settings_.policy.dialect.lazy_unlock;
    model_.emplace(settings_, driver_.graph, Follower::Options{.lazy_unlock = lazy_unlock});
  }

  void run() {
    if (last_step_ != 0) driver_.run(*this, true);
  }

 private:
  [[nodiscard]] std::optional<std::string> obstacle(const Statement& statement) const override {
    return playback_.profile ? playback_.profile->obstacle(statement, driver_.graph) : std::nullopt;
  }

  void look(const Statement& statement, ObjectId fresh) override {
    const bool logged = driver_.steps <= playback_.logged_steps;
    std::optional<Space> placed = seen_.placed;
    bool collected = seen_.collected;
    bool disputed = false;
    bool ends = driver_.steps == last_step_;
    if (model_) {
      const std::uint64_t collections = model_->heap().collections();
      disputed = model_->follow({statement.op, fresh, seen_}).has_value() || !logged;
      placed = placed_in(model_->trace());
      ends |= model_->has_ended();
      collected = model_->heap().collections() != collections;
    } else if (playback_.insight == Insight::objects) {
      placed = assume_objects(fresh);
    } else if (logged) {
      adopt(heap_, driver_.graph, seen_, fresh);
    }
    player_.show({playback_, driver_.steps, statement, config_, driver_.graph,
                  model_ ? model_->heap() : heap_, model_ ? model_->trace() : no_reasons_,
                  player_.past, fresh, placed, collected, logged ? &seen_ : nullptr, disputed});
    if (disputed || ends) throw Breach{};
  }

  void settle(const Statement& /*statement*/, ObjectId fresh) override {
    if (!seen_.collected) return;
    if (model_) return driver_.keep_only(model_->heap(), config_);
    Marks kept = ever_visible(driver_.graph, fresh);
    for (const Space space : all_spaces) {
      for (const Cell& cell : heap_.cells[space]) kept[cell.id] = 1;
    }
    driver_.graph.keep_only(kept);
  }

  // A subject with no spaces lists no objects. The checker has seen that it kept the reachable
  // ones, so those stand for its heap, with whatever has been allocated since.
  std::optional<Space> assume_objects(ObjectId fresh) {
    std::vector<Cell>& cells = heap_.cells[Space::old];
    if (seen_.collected) {
      const Marks live = ever_visible(driver_.graph, fresh);
      std::erase_if(cells, [&](const Cell& cell) { return live[cell.id] == 0; });
      heap_.used[Space::old] = cells.size();
      heap_.full_collections = seen_.full_collections;
    }
    if (fresh == null_object || seen_.out_of_memory) return std::nullopt;
    heap_.place(Space::old, {.id = fresh, .size = 1});
    return Space::old;
  }

  const Playback& playback_;
  Player& player_;
  const Settings& settings_ = playback_.scenario.settings;
  const std::uint64_t last_step_ = playback_.last_step();
  const Config config_{settings_};
  std::optional<Follower> model_;
  // These two stand in for it.
  Heap heap_{settings_};
  const Trace no_reasons_;
};

// Whether every statement that ran is one that the subject's policy knows.
bool stays_within_policy(const Playback& playback, const Profile& profile) {
  const auto ends = [&](const Statement& each) { return ends_policy(each, profile); };
  bool stays = true;
  if (std::ranges::any_of(playback.scenario.statements, ends))
    play(playback, [&](const Moment& moment) { stays &= !ends(moment.statement); });
  return stays;
}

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

bool Playback::fails_at(std::uint64_t step) const {
  return violation && violation->rule != Rule::expectation && violation->step == step;
}

std::uint64_t Playback::last_step() const {
  const std::uint64_t steps = count_steps(scenario.statements);
  if (!log) return steps;
  return std::min(steps, violation && fails_at(violation->step) ? violation->step : logged_steps);
}

Playback playback_of_subject(Scenario scenario, std::string name, const Profile& profile,
                             const Verdict& verdict, LogFile log) {
  profile.flags.apply_to(scenario.settings);
  scenario.settings.resident = 0;
  if (log.count_lines() == 0) log.append(format_log_line({capacities(scenario.settings)}) + '\n');
  const std::uint64_t steps = log.count_lines() - 1;
  // A blank line stands for the step that the subject failed in, and so never logged.
  log.append(format_log_line(steps + 1, {}) + '\n');
  Playback playback{std::move(scenario), profile.layout, Insight::objects,  std::move(name),
                    std::move(log),      steps,          verdict.violation, profile};
  if (profile.claims == 0 || !stays_within_policy(playback, profile)) return playback;

  Settings& settings = playback.scenario.settings;
  settings.resident = verdict.resident;
  settings.history = verdict.history;
  playback.insight = profile.follows_model() ? Insight::reasons : Insight::spaces;
  if (!profile.follows_model() && verdict.capacities.eden != 0) settings.heap = verdict.capacities;
  return playback;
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
  Player player(playback.scenario, watch);
  if (!playback.log) {
    Machine machine(playback.scenario, playback.layout);
    machine.on_step = [&](const Statement& statement, ObjectId fresh) {
      player.show({playback, machine.steps(), statement, machine.config(), machine.graph(),
                   machine.heap(), machine.trace(), player.past, fresh, placed_in(machine.trace()),
                   machine.collected(), nullptr, false, &machine});
    };
    return machine.run();
  }
  LogReader log = playback.log->read();
  Replay(playback, log, player).run();
  return playback.violation;
}

}  // namespace tenure::report
