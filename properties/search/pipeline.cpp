#include "tenure/properties/search/pipeline.hpp"

#include <algorithm>

#include "tenure/properties/generator/sizes.hpp"
#include "tenure/properties/search/needs.hpp"
#include "tenure/properties/search/pool.hpp"
#include "tenure/properties/shrinker/order.hpp"
#include "tenure/properties/shrinker/shrinker.hpp"
#include "tenure/scenario/edits.hpp"

namespace tenure {
namespace {

// Runs a candidate as often, and in such a process, as it takes to meet the failure of `like`.
Verdict try_like(Worker& worker, const Counterexample& like, const Scenario& candidate, Work fuel,
                 const EarlierCases& earlier = nullptr) try {
  // What it needs left in the process, it must leave there itself.
  if (like.recurrence.process == Recurrence::Process::used) worker.restart();
  return Replayer(worker, {.lenient = true, .impatient = true, .fuel = fuel}, earlier)
      .sample(candidate, like.recurrence, like.recurrence.runs_to_meet(), 1,
              like.violation.signature())
      .verdict;
} catch (const InputError&) {
  return {};  // the subject refuses the candidate's heap
}

Ingredients needs_by_trial(Worker& worker, const Counterexample& found, const Scenario& original,
                           const EarlierCases& earlier) {
  const Work fuel = 1'000'000 + 16 * found.violation.step;
  const Ingredient pace = parse_ingredient("pace");
  if (found.violation.rule == Rule::keeps_pace) return {pace};
  return find_needs(found.scenario, original, worker.profile(), [&](Scenario variant) {
    if (worker.profile().has(TENURE_PACED)) pace.leave_out(variant);
    return try_like(worker, found, variant, fuel, earlier).violation.has_value();
  });
}

class Investigation {
 public:
  Investigation(Worker& worker, const Finding& seen, const PipelineOptions& options)
      : worker_(worker), seen_(seen), options_(options), best_{seen} {
    best_.sanitized = worker.spec().sanitized;
  }

  Counterexample run() && {
    const auto deadline = worker_.deadline;
    try {
      drop_idle_settings();
      if (options_.time) worker_.deadline = from_now(*options_.time);
      if (confirm()) {
        while (prefer_what_explains() || shrink_once()) {
        }
        if (!best_.interrupted || !is_out_of_time())
          best_.needs = needs_by_trial(worker_, best_, seen_.scenario, options_.earlier);
      }
    } catch (const Interrupted&) {
      best_.interrupted = true;
    }
    worker_.deadline = deadline;
    return std::move(best_);
  }

 private:
  [[nodiscard]] bool is_out_of_time() const {
    return interrupted ||
           (worker_.deadline && std::chrono::steady_clock::now() >= *worker_.deadline);
  }

  // Takes a JVM's start-up into the scenario, so that it is complete.
  void adopt(Scenario scenario, Sample sample) {
    Verdict& verdict = sample.verdict;
    best_.recurrence = sample.recurrence;
    if (!verdict.violation) return;
    if (worker_.profile().has(TENURE_IS_JVM) && verdict.violation->rule < Rule::crash) {
      scenario.settings.resident = verdict.resident;
      scenario.settings.history = verdict.history;
    }
    best_.scenario = std::move(scenario);
    best_.violation = std::move(*verdict.violation);
  }

  Sample measure(const Finding& finding) {
    return Replayer(worker_, {.lenient = true}, options_.earlier)
        .measure(finding, options_.cases_before);
  }

  bool confirm() {
    adopt(best_.scenario, measure(best_));
    return best_.recurrence.failures != 0;
  }

  // A subject with no policy hardly ever reads one, or a JVM's flags.
  void drop_idle_settings() {
    const Profile& profile = worker_.profile();
    if (profile.claims != 0 || profile.policy || profile.has(TENURE_IS_JVM)) return;
    best_.scenario.terse = true;
    Scenario plain = best_.scenario;
    const Settings& given = best_.scenario.settings;
    plain.settings = {.heap = given.sizing != Sizing{} ? capacities(given) : given.heap};
    if (plain == best_.scenario || best_.violation.rule > Rule::crash) return;
    const auto fails = [&](const Scenario& scenario) {
      worker_.restart();
      return try_like(worker_, best_, scenario, unlimited).violation.has_value();
    };
    // If neither fails again, nothing shows that they mattered.
    if (fails(plain) || (options_.earlier && !fails(best_.scenario)))
      best_.scenario = std::move(plain);
  }

  // With `look off`, damage shows only when the subject trips over it, mostly by crashing. A walk
  // of the heap names the object and its slot, steps earlier.
  bool prefer_what_explains() {
    Scenario looking = best_.scenario;
    const auto is_look = [](const Statement& each) {
      return each.op == Op::look_off || each.op == Op::look_on;
    };
    if (std::erase_if(looking.statements, is_look) == 0) return false;
    const Sample sample = Replayer(worker_, {.lenient = true}, options_.earlier)
                              .sample(looking, best_.recurrence, best_.recurrence.runs_to_meet());
    const std::optional<Violation>& violation = sample.verdict.violation;
    if (!violation || (violation->rule >= Rule::crash && best_.violation.rule < Rule::crash))
      return false;
    Sample measured = measure({looking, *violation});
    if (!measured.verdict.violation) return false;
    adopt(std::move(looking), std::move(measured));
    is_shrunk_ = false;
    return true;
  }

  // A shorter scenario may fail more rarely, or in another way. Then it is worth another round,
  // with as many runs for each candidate as that takes.
  bool shrink_once() {
    if (std::exchange(is_shrunk_, true)) return false;
    const Counterexample start = best_;
    Counterexample like = start;
    if (isolates_ && like.recurrence.process == Recurrence::Process::any)
      like.recurrence.process = Recurrence::Process::fresh;
    static_cast<Finding&>(best_) = shrink_like(like);
    if (best_.interrupted && is_out_of_time()) return false;

    if (!confirm()) {
      // What one candidate left in the process has helped the next to fail.
      best_ = start;
      is_shrunk_ = best_.interrupted = std::exchange(isolates_, true);
      return true;
    }
    const bool has_changed =
        best_.violation.signature() != start.violation.signature() ||
        best_.recurrence.process != start.recurrence.process ||
        best_.recurrence.runs_to_meet() > like.recurrence.runs_to_meet() * 3 / 2;
    is_shrunk_ = !has_changed || !is_simpler(best_.scenario, start.scenario);
    return true;
  }

  Finding shrink_like(const Counterexample& like) {
    Pool pool(worker_, [&](Worker& worker, const Scenario& candidate, Work fuel) {
      return try_like(worker, like, candidate, fuel, options_.earlier);
    });
    ShrinkOptions options{.keep_policy = options_.keep_policy};
    options.jobs = like.recurrence.is_flaky() ? 1 : options_.jobs;
    options.on_progress = [&](const Finding& simpler) {
      if (options_.on_progress)
        options_.on_progress({simpler, like.recurrence, {}, like.sanitized});
    };
    // So that it does not slide into a bug that is known.
    const auto is_allowed = [&](Scenario scenario) {
      insert_statement(scenario, 0, {.op = Op::pace_off});  // a late collection has its own rule
      return options_.exclusions.allow(std::move(scenario));
    };
    options.shuns = [&, is_new = is_allowed(like.scenario)](const Finding& candidate) {
      return longest_object_in(candidate.scenario) > options_.longest_object ||
             (is_new && !options_.exclusions.empty() && !is_allowed(candidate.scenario));
    };
    Finding from = like;
    from.interrupted = false;
    return shrink(std::bind_front(&Pool::run, &pool), worker_.profile(), from, options);
  }

  Worker& worker_;
  const Finding& seen_;
  const PipelineOptions& options_;
  Counterexample best_;
  bool is_shrunk_ = false;
  bool isolates_ = false;  // each candidate in a process of its own
};

}  // namespace

Counterexample investigate(Worker& worker, const Finding& seen, const PipelineOptions& options) {
  return Investigation(worker, seen, options).run();
}

Ingredients needs_of(Worker& worker, const Finding& found) {
  Sample sample = Replayer(worker).measure(found);
  if (!sample.verdict.violation) return {};
  const Counterexample again{{found.scenario, *sample.verdict.violation}, sample.recurrence};
  return needs_by_trial(worker, again, found.scenario, nullptr);
}

const std::string& Saver::save(const Counterexample& found) {
  const std::filesystem::path path = folder_ / counterexample_name(found, subject_);
  std::error_code reported_by_write;
  std::filesystem::create_directories(folder_, reported_by_write);
  const bool is_new = !exists(path, reported_by_write);
  write_counterexample(found, subject_, path);
  if (path == file_) return file_;
  if (std::exchange(is_ours_, is_new)) {
    std::filesystem::remove(file_, reported_by_write);
    std::filesystem::remove(output_file(file_), reported_by_write);
  }
  return file_ = path;
}

}  // namespace tenure
