#include "tenure/report/comparison.hpp"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "tenure/java/start_up.hpp"
#include "tenure/report/g1/foresight.hpp"
#include "tenure/report/g1/story.hpp"
#include "tenure/report/mark_word.hpp"
#include "tenure/report/names.hpp"
#include "tenure/scenario/text/flags.hpp"

namespace tenure::report {
namespace {

// As many as a screen holds. A loop gives all its topics one line.
constexpr std::size_t most_rows = 24;
constexpr std::ptrdiff_t most_rows_of_a_line = 4;

struct Contender {
  std::string_view policy;
  std::string_view name;
  std::string_view who;
  std::string_view whole_story;
};

// In the order of Collector.
constexpr auto contenders = std::to_array<Contender>({
    {"hotspot-17", "Serial", "as in the books", "the flag -XX:+UseSerialGC"},
    {"parallel-8", "Parallel", "`java` on JDK 8", "--policy parallel-8"},
    {"g1-17", "G1", "`java` on JDK 17", "the flag -XX:+UseG1GC"},
});

const Contender& contender_of(const Account& account) {
  return contenders.at(static_cast<std::size_t>(account.policy.collector));
}

std::string_view rule_of_birth(const Moment& moment) {
  const Trace& trace = moment.trace;
  if (moment.placed == Space::old) {
    if (trace.has_affirmed(Question::pretenured))
      return "an object of PretenureSizeThreshold or more goes straight to old";
    if (trace.has_affirmed(Question::half_of_eden) && !moment.collected)
      return "an object of half of Eden or more that misses Eden goes to old, with no collection";
    return "an object goes to old when no collection can make room for it in Eden";
  }
  if (moment.collected) return "an object that misses Eden starts a collection";
  if (trace.has(Outcome::pretenuring_ignored)) return "Parallel ignores PretenureSizeThreshold";
  const Bytes threshold = moment.config.tuning.pretenure_bytes;
  const bool escaped = threshold != 0 && moment.graph[moment.fresh].size >= threshold;
  return escaped ? "a TLAB takes an object before pretenuring is asked" : "";
}

std::string_view rule_of_move(Outcome outcome) {
  constexpr auto rules = std::to_array<std::pair<Outcome, std::string_view>>({
      {Outcome::copied, "a minor collection copies a survivor, and adds 1 to its age"},
      {Outcome::promoted_by_age, "a survivor whose age has reached the threshold goes to old"},
      {Outcome::promoted_by_dynamic_age, "a crowded survivor space lowers the age threshold"},
      {Outcome::promoted_by_overflow, "a survivor with no room in the survivor space goes to old"},
      {Outcome::moved_to_old, "a full collection moves live objects to old while they fit"},
  });
  const auto* found = std::ranges::find(rules, outcome, [](auto& each) { return each.first; });
  return found != rules.end() ? found->second : "";
}

// Follows one run on the model.
class Reporter {
 public:
  Reporter(Comparison& comparison, Account& account, bool all)
      : comparison_(comparison), account_(account), all_(all) {}

  void watch(const Moment& moment) {
    if (moment.collected) follow_collection(moment);
    const Statement& statement = moment.statement;
    const ObjectId id = moment.value(statement.target);
    if (moment.fresh != null_object) {
      const Topic topic{false, raw(moment.graph[moment.fresh].number)};
      if (!has_row(topic, moment, statement.target, title_of(statement.shape))) return;
      account_.answers[topic] = moment.placed ? title_of(*moment.placed) : "OutOfMemoryError";
      if (!moment.placed) return;
      followed_[moment.fresh] = {topic, *moment.placed};
      add_rule(topic, rule_of_birth(moment));
    } else if (const Topic topic{true, moment.step}; statement.op == Op::load_weak) {
      if (has_row(topic, moment, statement.source, "get()"))
        account_.answers[topic] = id == null_object ? "cleared" : "the object";
    } else if (java::shows_mark_word(statement) && id != null_object) {
      const MarkWord mark = mark_word_of(moment, id);
      if (!has_row(topic, moment, statement.source, "mark word")) return;
      account_.answers[topic] =
          fmt::format("age {}, {}", mark.age, mark.hashed ? "hashed" : "no hash");
      if (moment.heap.full_collections == 0) return;
      add_rule(topic, moment.config.rules.system_gc == SystemGc::minor_first
                          ? "System.gc() starts with a minor collection, which adds 1 to the age"
                          : "System.gc() is one full collection, which adds nothing to the age");
    }
  }

  std::pair<std::uint64_t, std::uint64_t> counts;

 private:
  bool has_row(Topic topic, const Moment& moment, Variable variable, std::string what) {
    auto& rows = comparison_.rows;
    const std::uint32_t line = moment.statement.line;
    const auto is_beside = [&](const auto& row) { return row.second.line == line; };
    if (rows.contains(topic)) return true;
    if (!all_ && (rows.size() >= most_rows ||
                  std::ranges::count_if(rows, is_beside) >= most_rows_of_a_line)) {
      comparison_.is_abridged = true;
      return false;
    }
    // A temporary is `$a`, and a second `a` is `a$2`.
    std::string name = variable == no_variable ? "" : name_of_variable(moment.graph, variable);
    name.erase(0, name.starts_with('$') ? 1 : 0);
    rows[topic] = {line, name.substr(0, name.find('$')), std::move(what)};
    return true;
  }

  void add_rule(Topic topic, std::string_view rule) {
    if (!rule.empty()) account_.rules.emplace_back(topic, rule);
  }

  void follow_collection(const Moment& moment) {
    counts = {moment.heap.minor_collections, moment.heap.full_collections};
    for (const Trace::Entry& entry : moment.trace.entries) {
      const auto* event = std::get_if<Event>(&entry);
      if (event != nullptr && followed_.contains(event->object))
        add_rule(followed_[event->object].first, rule_of_move(event->outcome));
    }
    std::map<ObjectId, std::pair<Topic, Space>> gone = std::exchange(followed_, {});
    for (const Space space : all_spaces) {
      for (const Cell& cell : moment.heap.cells[space]) {
        auto node = gone.extract(cell.id);
        if (!node) continue;
        const auto [topic, birth] = followed_.insert(std::move(node)).position->second;
        std::string& answer = account_.answers[topic] = title_of(birth);
        if (space != birth) answer += fmt::format(", then {}", title_of(space));
        if (space == Space::from) answer += fmt::format(" (age {})", cell.age);
      }
    }
    for (const auto& [id, object] : gone)
      account_.answers[object.first] = fmt::format("{}, then freed", title_of(object.second));
    const auto doubt = [&](Outcome outcome, std::string_view words) {
      if (moment.trace.has(outcome) && doubted_.insert(outcome).second)
        account_.doubts.push_back(fmt::format("at line {} {}", moment.statement.line, words));
    };
    doubt(Outcome::order_matters, "the order of visits decides which survivors go to old");
    doubt(Outcome::resizing_starts,
          "a JVM starts to resize its spaces by measured times, so the rest is an estimate");
  }

  Comparison& comparison_;
  Account& account_;
  const bool all_;
  std::map<ObjectId, std::pair<Topic, Space>> followed_;  // with the space of its birth
  std::set<Outcome> doubted_;
};

// A run on the model has given the rows, and the rule that System.gc() follows.
void forecast(const Scenario& scenario, const JavaRun& run, const Comparison& comparison,
              Account& account) {
  std::set<ObjectNumber> objects;
  for (const auto& [topic, row] : comparison.rows) {
    if (!topic.is_print) objects.insert(ObjectNumber{topic.number});
  }
  const G1Outlook outlook = foresee_g1(scenario, run, objects);
  std::erase_if(account.rules, [](const auto& rule) { return !rule.first.is_print; });
  account = {account.policy, account.flags, outlook.collections, {}, {}, account.rules};
  if (outlook.runs_out_of_memory) account.collections += ", OutOfMemoryError";
  for (const auto& [number, place] : outlook.places) {
    const Topic topic{false, raw(number)};
    account.answers[topic] = place.where;
    if (!place.rule.empty()) account.rules.emplace_back(topic, place.rule);
    if (run.has_any_size && place.where.starts_with("humongous"))
      account.doubts = {"a heap over 2G has larger regions, and then fewer objects are humongous"};
  }
  for (const auto& [step, answer] : outlook.answers) {
    if (comparison.rows.contains({true, step})) account.answers[{true, step}] = answer;
  }
}

std::string answer_of(const Account& account, Topic topic) {
  const auto found = account.answers.find(topic);
  return found != account.answers.end() ? found->second : "-";
}

// Each rule once, with the names that it applies to. Where all agree, no rule is needed.
void tell_rules(const Comparison& comparison, const Account& account, Lines& lines) {
  std::vector<std::pair<std::string, std::vector<std::string>>> told;
  for (const auto& [topic, rule] : account.rules) {
    const auto agrees = [&, its = topic](const Account& other) {
      return answer_of(other, its) == answer_of(account, its);
    };
    if (std::ranges::all_of(comparison.accounts, agrees)) continue;
    auto found = std::ranges::find(told, rule, [](auto& each) { return each.first; });
    auto& names = found != told.end() ? found->second : told.emplace_back(rule, 0).second;
    const std::string& name = comparison.rows.at(topic).name;
    if (!name.empty() && std::ranges::count(names, name) == 0) names.push_back(name);
  }
  for (const auto& [rule, names] : told) {
    lines.push_back({Tone::plain, 1, "rule",
                     names.empty() ? rule : fmt::format("{} ({})", rule, fmt::join(names, ", "))});
  }
}

}  // namespace

void Comparison::add(const Scenario& scenario, const JavaRun& run, bool all) {
  Account& account = accounts.emplace_back(Account{scenario.settings.policy});
  if (!run.has_any_size) account.flags = format_flags(scenario.settings);
  has_any_size = run.has_any_size;
  Playback playback{scenario};
  Reporter reporter(*this, account, all);
  violation = play(playback, [&](const Moment& moment) { reporter.watch(moment); });
  if (is_g1(account.policy)) {
    violation = Foresight(scenario, run).run([](const Foresight&) {});
    return forecast(scenario, run, *this, account);
  }
  const auto [minor, full] = reporter.counts;
  account.collections = fmt::format("{} minor, {} full", grouped(minor), grouped(full));
  if (run.ended_at != 0) account.collections += ", OutOfMemoryError";
  std::vector<std::string> changes;
  if (run.from_java) changes = java::start_up_changes(scenario, run);
  if (!changes.empty()) {
    account.doubts.push_back(fmt::format("with what a JVM allocates for itself, it may end with {}",
                                         fmt::join(changes, ", ")));
  }
  if (account.doubts.empty()) {
    account.counts = reporter.counts;
  } else {
    account.collections += " (see below)";
  }
}

Comparison compare_collectors(const Source& source, bool all) {
  Comparison comparison;
  for (const Contender& each : contenders) {
    const Policy& policy = preset_named(each.policy);
    try {
      const java::Reading reading = java::read_run(source, {.fallback = policy}, true);
      for (const Statement& statement : reading.scenario.statements) {
        if (is_expectation(statement.op))
          throw StatementError(statement.line, "this depends on the collector, so name one");
      }
      comparison.add(reading.scenario, reading.java, all);
    } catch (const StatementError& error) {
      throw InputError(message_at(source, error.line, error.what()));
    } catch (const InputError& error) {  // such as a flag that only this collector obeys
      if (comparison.accounts.empty()) throw;
      const std::string_view cause = error.what();
      comparison.accounts.push_back({.policy = policy,
                                     .collections = "no answer (see below)",
                                     .doubts = {std::string(cause.substr(0, cause.find('\n')))}});
    }
  }
  return comparison;
}

Lines tell_comparison(const Comparison& comparison) {
  std::vector<std::vector<std::string>> table{{"", "", ""}, {"line", "", ""}};
  for (const auto& [topic, row] : comparison.rows)
    table.push_back({std::to_string(row.line), row.name, row.what});
  table.push_back({"", "collections", ""});
  for (const Account& account : comparison.accounts) {
    auto row = table.begin();
    row++->emplace_back(contender_of(account).name);
    row++->emplace_back(contender_of(account).who);
    for (const auto& [topic, unused] : comparison.rows) row++->push_back(answer_of(account, topic));
    row->push_back(account.collections);
  }
  Lines lines{{Tone::plain, 0, "collector", "none is named, so each JVM chooses its own"}};
  if (comparison.has_any_size)
    lines.push_back({Tone::plain, 0, "heap", "no size is given, and any from 32M up will do"});
  std::vector<std::size_t> widths(table[0].size());
  for (const auto& row : table) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  for (const auto& row : table) {
    std::string text;
    for (std::size_t i = 0; i < row.size(); ++i)
      text += fmt::format("{:{}}", row[i], widths[i] + 2);
    text.erase(text.find_last_not_of(' ') + 1);
    lines.push_back({&row == table.data() ? Tone::step : Tone::young, 0, text});
  }
  if (comparison.is_abridged) lines.push_back({Tone::plain, 0, "... and more (--all shows them)"});
  for (const Account& account : comparison.accounts) {
    const Contender& contender = contender_of(account);
    lines.push_back({Tone::step, 0, std::string(contender.name)});
    if (!account.flags.empty()) lines.push_back({Tone::plain, 1, "flags", account.flags});
    tell_rules(comparison, account, lines);
    for (const std::string& doubt : account.doubts)
      lines.push_back({Tone::alarm, 1, "doubt", doubt});
    lines.push_back({Tone::plain, 1, "whole story", fmt::format("add {}", contender.whole_story)});
  }
  return lines;
}

std::string format_json(const Comparison& comparison) {
  using Json = nlohmann::ordered_json;
  Json collectors = Json::array();
  for (const Account& account : comparison.accounts) {
    Json each{{"collector", contender_of(account).name},
              {"policy", to_string(account.policy)},
              {"flags", account.flags},
              {"collections", account.collections},
              {"minor", account.counts ? Json(account.counts->first) : Json()},
              {"full", account.counts ? Json(account.counts->second) : Json()},
              {"objects", Json::array()},
              {"prints", Json::array()},
              {"doubts", account.doubts}};
    for (const auto& [topic, answer] : account.answers) {
      const Comparison::Row& row = comparison.rows.at(topic);
      Json rules = Json::array();
      for (const auto& [about, rule] : account.rules) {
        if (about == topic && std::ranges::count(rules, Json(rule)) == 0) rules.push_back(rule);
      }
      each[topic.is_print ? "prints" : "objects"].push_back({{"line", row.line},
                                                             {"name", row.name},
                                                             {"what", row.what},
                                                             {"answer", answer},
                                                             {"rules", rules}});
    }
    collectors.push_back(each);
  }
  return Json{{"collectors", collectors}, {"abridged", comparison.is_abridged}}.dump(2);
}

}  // namespace tenure::report
