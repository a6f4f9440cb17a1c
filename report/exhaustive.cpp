#include "tenure/report/exhaustive.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <regex>

#include "tenure/report/results.hpp"
#include "tenure/report/words.hpp"

namespace tenure::report {
namespace {

std::string claim_in_words(const CheckResults& results, const Exhaustive& claim) {
  if (!claim.depth)
    return claim.found_shortest ? "This is a shortest failure: it has no statement."
                                : "The search did not finish even the empty scenarios.";
  std::string words = fmt::format("Every scenario of up to {} over this alphabet {}: {} in all.",
                                  counted(*claim.depth, "statement"),
                                  results.ignored_cases() != 0 ? "passed or was ignored" : "passed",
                                  grouped(claim.scenarios));
  if (claim.found_shortest)
    return words + " So the case that failed, before it was shrunk, is a shortest one.";
  if (claim.depth == claim.asked_depth) return words;
  return words + fmt::format(" The search did not finish depth {}.", claim.asked_depth);
}

}  // namespace

std::string format_heap(const Settings& settings) {
  std::string lines = format_scenario({settings});
  lines.pop_back();
  return std::regex_replace(lines, std::regex("\n"), "; ");
}

SpeltAlphabet::SpeltAlphabet(const Alphabet& alphabet) {
  std::ranges::transform(alphabet.heaps, std::back_inserter(heaps), format_heap);
  const auto add_once = [](std::vector<std::string>& list, const std::string& text) {
    if (std::ranges::count(list, text) == 0) list.push_back(text);
  };
  for (Statement each : alphabet.statements) {
    if (each.target != no_variable) add_once(variables, Alphabet::variables[each.target]);
    for (Variable role{}; Variable* const variable : {&each.target, &each.source, &each.key}) {
      if (*variable != no_variable) *variable = role;
      ++role;
    }
    add_once(statements, format_statement({.variables = {"x", "y", "k"}}, each));
  }
}

std::string format_claim(const CheckResults& results) {
  if (!results.exhaustive) return "";
  constexpr std::size_t width = 100;
  const SpeltAlphabet alphabet(results.exhaustive->alphabet);
  Lines lines;
  const auto add = [&](std::string label, const std::vector<std::string>& texts) {
    for (const std::string& text : texts)
      lines.push_back({Tone::plain, 1, std::exchange(label, ""), text});
  };
  std::vector<std::string> rows;
  for (const std::string& statement : alphabet.statements) {
    if (rows.empty() || rows.back().size() + statement.size() > width) rows.emplace_back();
    rows.back() += (rows.back().empty() ? "" : " | ") + statement;
  }
  add("heaps", alphabet.heaps);
  add("statements", rows);
  add("x, y, k", {fmt::format("any of {}", fmt::join(alphabet.variables, ", "))});
  if (!results.profile.validates_references)
    add("then", {"its allocations again, to reuse freed memory: these are not counted"});
  add("except", not_checked(results.exclusions, results.ignored));
  return claim_in_words(results, *results.exhaustive) + "\n" + render(lines, false);
}

}  // namespace tenure::report
