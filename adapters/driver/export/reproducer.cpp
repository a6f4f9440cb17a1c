#include "reproducer.hpp"

#include <fmt/format.h>

#include "rehearsal.hpp"

namespace tenure::driver {
namespace {

using Clock = std::chrono::steady_clock;

// Up to the end of the statement that failed, or of the loop that it is in.
Scenario up_to_failure(Scenario scenario, const Violation& violation) {
  std::vector<Statement>& statements = scenario.statements;
  int depth = 0;
  for (std::size_t at = 0; violation.statement && at < statements.size(); ++at) {
    depth += nesting_of(statements[at].op);
    if (depth == 0 && at >= *violation.statement) statements.resize(at + 1);
  }
  return scenario;
}

// A driver makes garbage of its own between any two statements, and a program does not.
struct Garbage {
  std::uint64_t objects = 0;
  std::vector<std::size_t> places{};  // each is before that statement, or replaces it if a `press`

  [[nodiscard]] Scenario added_to(Scenario scenario) const {
    std::vector<Statement>& statements = scenario.statements;
    for (std::size_t left = places.size(); left != 0; --left) {
      auto at = statements.begin() + static_cast<std::ptrdiff_t>(places[left - 1]);
      if (at == statements.end() || at->op != Op::press)
        at = statements.insert(at, {.op = Op::press, .shape = {Kind::ref_array, 1, 0}});
      at->amount = objects;
    }
    return scenario;
  }
};

// The gaps outside loops, or the last few of very many.
std::vector<std::size_t> gaps_in(const Scenario& scenario) {
  constexpr std::size_t most = 24;
  std::vector<std::size_t> gaps{0};
  for (std::size_t at = 0, depth = 0; const Statement& each : scenario.statements) {
    depth += nesting_of(each.op);
    if (++at; depth == 0) gaps.push_back(at);
  }
  return {gaps.end() - static_cast<std::ptrdiff_t>(std::min(gaps.size(), most)), gaps.end()};
}

// Garbage in every gap is the likeliest to work, and garbage in one gap the best to read.
std::optional<Garbage> sweep(const Scenario& scenario,
                             const std::function<bool(const Scenario&)>& fails) {
  constexpr std::uint64_t most = 2'000'000;  // several times what any runtime's nursery holds
  const auto works = [&](const Garbage& garbage) { return fails(garbage.added_to(scenario)); };
  const std::vector<std::size_t> gaps = gaps_in(scenario);
  for (std::uint64_t objects = 1; objects <= most / 4; objects *= 2) {
    Garbage garbage{objects, gaps};
    if (!works(garbage)) continue;
    for (const std::size_t gap : gaps) {
      Garbage less = garbage;
      std::erase(less.places, gap);
      if (!less.places.empty() && works(less)) garbage = less;
    }
    return garbage;
  }
  // The second pass tries the amounts between those of the first.
  for (const std::uint64_t first : {8, 16, 11, 23}) {
    for (std::uint64_t objects = first; objects <= most; objects *= 4) {
      for (const std::size_t gap : gaps) {
        if (works({objects, {gap}})) return Garbage{objects, {gap}};
      }
    }
  }
  return std::nullopt;
}

// Tenure's look at the heap may be what crashed, and a race may take many rounds to lose.
std::vector<std::pair<std::string, Scenario>> variants_of_crash(Scenario scenario) {
  scenario.statements.push_back({.op = Op::gc_full});
  std::vector<std::pair<std::string, Scenario>> variants{
      {"a full collection at the end", scenario}};
  scenario.statements.insert(scenario.statements.begin(), {.op = Op::repeat});
  scenario.statements.push_back({.op = Op::end});
  for (const std::uint64_t rounds : {30, 1000}) {
    scenario.statements[0].amount = rounds;
    variants.emplace_back(fmt::format("{} rounds", rounds), scenario);
  }
  return variants;
}

Reproducer search(const Scenario& scenario, const Violation& violation, const Bench& bench,
                  const std::function<Program(const Scenario&)>& write,
                  Clock::time_point deadline) {
  const auto measure = [&](const Scenario& each, const std::string& it_takes = "") {
    const Program program = write(each);
    Reproducer measured = bench.measure(program, &violation);
    if (!it_takes.empty()) measured.account.insert(0, "It takes " + it_takes + ". ");
    if (program.unasserted.empty() && violation.rule < Rule::crash) {
      measured.account += fmt::format(
          "\nIt has no assertion, since it cannot see this breach of {}.", name_of(violation.rule));
    }
    return measured;
  };
  const auto fails = [&](const Scenario& each) {
    return Clock::now() < deadline && bench.shows(write(each), violation);
  };
  Reproducer literal = measure(scenario);
  if (literal.failures == Bench::runs || (literal.failures != 0 && !literal.is_faithful))
    return literal;

  std::vector<std::pair<std::string, Scenario>> variants;
  if (violation.rule == Rule::crash) variants = variants_of_crash(scenario);
  Reproducer best = literal;
  for (const auto& [it_takes, variant] : variants) {
    if (best.failures == Bench::runs || !fails(variant)) continue;
    const Reproducer measured = measure(variant, it_takes);
    if (measured.is_faithful && measured.failures > best.failures) best = measured;
  }
  if (best.is_faithful) return best;

  const Scenario& base = variants.empty() ? scenario : variants[0].second;
  if (const std::optional<Garbage> garbage = sweep(base, fails)) {
    const std::size_t places = garbage->places.size();
    return measure(garbage->added_to(base),
                   fmt::format("{} objects of garbage in {} place{}", garbage->objects, places,
                               places == 1 ? "" : "s"));
  }
  literal.account += fmt::format(" No amount of garbage made it fail{}.",
                                 Clock::now() < deadline ? "" : " before --time was up");
  return literal;
}

}  // namespace

Reproducer reproduce(const Scenario& scenario, const std::optional<Violation>& violation,
                     Worker& worker, std::chrono::duration<double> time) try {
  const Profile& profile = worker.profile();
  const Launcher launcher(worker.spec().argument);
  const Declarations declarations = Channel(launcher).declarations();
  const Language language(launcher.driver(), declarations);
  const Bench bench(launcher, worker.spec());
  const auto write = [&](const Scenario& each) {
    return write_program(each, violation, profile, language);
  };
  if (!violation) return bench.measure(write(scenario), nullptr);
  return search(up_to_failure(scenario, *violation), *violation, bench, write,
                Clock::now() + std::chrono::duration_cast<Clock::duration>(time));
} catch (const Unusable& error) {
  throw InputError(
      fmt::format("subject {} cannot export this: {}", worker.spec().name, error.what()));
}

}  // namespace tenure::driver
