#include <gmock/gmock.h>

#include <set>

#include "subjects.hpp"
#include "tenure/properties/checker/machine.hpp"

namespace tenure {
namespace {

using Programs = std::set<std::string>;

Plan plan_of(const SubjectSpec& subject) { return {Worker(subject).probed_profile()}; }

std::string program_text(const std::vector<Statement>& statements) {
  std::string text;
  for (const Statement& each : statements) text += format_statement({}, each) + "; ";
  return text;
}

std::vector<Statement> renamed(std::vector<Statement> statements) {
  const auto first = std::ranges::find_if(
      statements, [](const Statement& each) { return each.target != no_variable; });
  if (first == statements.end() || first->target == Variable{0}) return statements;
  for (Statement& each : statements) {
    for (Variable* variable : {&each.target, &each.source, &each.key})
      *variable = *variable == no_variable ? no_variable : Variable{1 - raw(*variable)};
  }
  return statements;
}

// Tries each statement after each program, under any names, by running the program on the model.
struct Naive {
  Naive(const Plan& plan, std::size_t depth) {
    const std::vector<Statement> letters = alphabet_for(plan).statements;
    std::vector<std::vector<Statement>> programs{{}};
    for (std::size_t next = 0; next < programs.size(); ++next) {
      const Scenario scenario{.variables = Alphabet::variables, .statements = programs[next]};
      runnable.insert(program_text(renamed(scenario.statements)));
      if (scenario.statements.size() == depth) continue;
      Machine machine(scenario, plan.profile.layout);
      machine.run();
      const Graph& graph = machine.graph();
      if (graph.is_open_ended()) open_ended.insert(program_text(renamed(scenario.statements)));
      for (const Statement& letter : letters) {
        const auto holds_null = [&](Variable each) {
          return each != no_variable && graph.value(each) == null_object;
        };
        const bool reads_null =
            letter.op != Op::get_weak_root && (holds_null(letter.source) || holds_null(letter.key));
        const bool rewrites_nothing =
            letter.op == Op::rewrite && graph[graph.value(letter.source)].shape.bytes == 0;
        if (graph.obstacle(letter) || plan.profile.obstacle(letter, graph) || reads_null ||
            rewrites_nothing)
          continue;
        programs.emplace_back(scenario.statements).push_back(letter);
      }
    }
  }

  Programs runnable;
  Programs open_ended;
};

void expect_as_naive(const Plan& plan, std::size_t depth) {
  const Naive naive(plan, depth);
  Programs missing = naive.runnable;
  Programs listed;
  Enumerator scenarios(plan, {}, 0);
  for (std::size_t length = 0; length <= depth; ++length) {
    while (scenarios.next()) {
      if (scenarios.path().front() != 0) continue;
      std::vector<Statement> statements = scenarios.scenario().statements;
      ASSERT_EQ(statements.size(), length);
      const std::string text = program_text(statements);
      ASSERT_TRUE(listed.insert(text).second) << "twice: " << text;
      if (missing.erase(text) != 0) continue;
      while (!statements.empty() && !naive.open_ended.contains(program_text(statements)))
        statements.pop_back();
      ASSERT_FALSE(statements.empty()) << "it cannot run: " << text;
    }
  }
  EXPECT_THAT(missing, testing::IsEmpty());
}

TEST(Enumerator, lists_what_a_naive_one_does_on_the_heap) {
  expect_as_naive(plan_of(find_subject("heap:textbook")), 3);
}

TEST(Enumerator, lists_what_a_naive_one_does_on_a_runtime) {
  expect_as_naive(plan_of(test_subject("wayward.so")), 2);
}

TEST(Enumerator, has_each_statement_and_name_that_the_subject_declares) {
  const Plan plan = plan_of(test_subject("wayward.so"));
  const Alphabet alphabet = alphabet_for(plan);
  Scenario all{alphabet.heaps.front(), Alphabet::variables, alphabet.statements};
  for (const Form& form : forms) {
    if (form.op == Op::pace_off) continue;
    EXPECT_EQ(std::ranges::count(all.statements, form.op, &Statement::op) != 0,
              is_step(form.op) && plan.profile.can(form.needs) &&
                  plan.profile.can(form_of(form.deed).needs))
        << form.spelling;
  }
  std::vector<std::string> names = plan.profile.vocabulary.names;
  std::erase_if(names,
                [](const auto& name) { return name == "idle" || name == "marking"; });  // phases
  EXPECT_THAT(names_in(all), testing::IsSupersetOf(names));
  const std::string text = format_scenario(all);
  EXPECT_EQ(format_scenario(parse_scenario({"all", text})), text);
}

TEST(Enumerator, leaves_out_just_what_is_excluded) {
  const Plan plan = plan_of(find_subject("heap:textbook"));
  const Exclusions exclusions{parse_ingredients("hash, times(new)>=2"),
                              {parse_ingredients("gc-full, PretenureSizeThreshold")}};
  std::vector<Scenario> allowed;
  for (Enumerator all(plan, {}, 2); all.next();) {
    if (exclusions.allow(all.scenario())) allowed.push_back(all.scenario());
  }
  std::vector<Scenario> listed;
  for (Enumerator some(plan, exclusions, 2); some.next();) listed.push_back(some.scenario());
  EXPECT_GT(listed.size(), 100);
  EXPECT_TRUE(listed == allowed);
}

TEST(Enumerator, a_search_runs_the_list_in_order_with_any_number_of_jobs) {
  const SubjectSpec heap = find_subject("heap");
  Search whole{.source = {.plan = plan_of(heap), .depth = 3}, .cases = ~0ULL, .jobs = 3};
  const SearchResult result = search(heap, whole);
  std::uint64_t index = 0;
  std::uint64_t steps = 0;
  Enumerator scenarios(whole.source.plan, {}, 0);
  for (std::size_t length = 0; length <= 3; ++length) {
    for (; scenarios.next(); ++index, steps += length) {
      if (index % 1021 != 0) continue;
      EXPECT_EQ(whole.source.make(index).scenario, scenarios.scenario()) << index;
    }
    EXPECT_EQ(whole.source.totals.at(length), index);
  }
  EXPECT_EQ(result.cases.passed, index);
  EXPECT_EQ(result.gapless, index);
  EXPECT_EQ(result.tally.steps + result.tally.skipped, steps);
}

}  // namespace
}  // namespace tenure
