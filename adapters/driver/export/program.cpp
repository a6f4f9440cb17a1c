#include "program.hpp"

#include <fmt/format.h>

#include "writer.hpp"

namespace tenure::driver {
namespace {

// A loop's first round may start on another thread than the later ones, or with other kinds of
// root.
Program written(Scenario scenario, const Violation& violation, const Profile& profile,
                const Language& language, const Code& heading) {
  constexpr int most_peels = 4;  // each may double the program
  std::optional<Rehearsal> rehearsal;
  for (int peels = 0; !rehearsal.emplace(scenario, profile, violation.site.object).is_steady();) {
    if (++peels > most_peels) {
      throw InputError(
          "a statement finds different kinds of root in one variable, or runs on different "
          "threads, "
          "so no one line can stand for it: shrink the scenario first");
    }
    scenario.statements = peeled(scenario.statements);
  }
  Writer writer(scenario, language);
  const Code statements = writer.statements(*rehearsal, violation);
  const Code assertions = writer.assertions(*rehearsal, violation);
  const auto whole = [&](const Code& body) {
    return language.whole(heading, writer.program(body));
  };
  return {whole(joined({statements, assertions})), assertions.empty() ? "" : whole(statements)};
}

}  // namespace

Program write_program(Scenario scenario, const std::optional<Violation>& violation,
                      const Profile& profile, const Language& language) {
  const Declaration* const about = language.declarations().find("about");
  // Some languages read settings from a comment on the second line, so that has no text of a
  // user's.
  Code heading =
      language.comment(fmt::format("For {}.", about != nullptr ? about->rest() : profile.name));
  if (!violation) return written(std::move(scenario), {}, profile, language, heading);

  heading =
      joined({heading, language.comment(fmt::format("{}: expected {}, got {}", violation->what,
                                                    violation->expected, violation->actual))});
  Program program = written(scenario, *violation, profile, language, heading);
  // The last statement may have let go of the very object that it found to be wrong.
  if (program.unasserted.empty() && violation->site.object != no_number &&
      scenario.statements.back().op != Op::end) {
    scenario.statements.pop_back();
    Program shorter = written(std::move(scenario), *violation, profile, language, heading);
    if (!shorter.unasserted.empty()) return shorter;
  }
  return program;
}

}  // namespace tenure::driver
