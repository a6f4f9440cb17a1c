#include "tenure/java/export/program.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "tenure/java/export/methods.hpp"
#include "tenure/java/start_up.hpp"
#include "tenure/scenario/edits.hpp"
#include "tenure/scenario/input_error.hpp"

namespace tenure::java {
namespace {

// Parallel on JDK 8 to 21 makes its third full collection thorough, which must be the scenario's.
std::string java_flags(const Settings& settings, std::uint64_t warm_up) {
  const Policy& policy = settings.policy;
  const bool counts = policy.collector == Collector::parallel && policy.jdk <= 21;
  return fmt::format(
      "{}{} -XX:-StackTraceInThrowable -XX:SoftRefLRUPolicyMSPerMB=0 {}", options_for(settings),
      counts ? fmt::format(" -XX:HeapFirstMaximumCompactionCount={}", warm_up + 3) : "",
      policy.jdk == 8 ? "-XX:+PrintGCDetails" : "-Xlog:gc");
}

// Where the JVM cannot be told to do what the scenario says.
std::string caveats(const Settings& asked, const Survey& found, const Classes& classes) {
  const Settings& given = found.settings;
  std::string text = found.resizes ? "// Adaptive sizing may change that from the fifth on.\n" : "";
  if (asked.policy != given.policy) {
    text += "// No JVM follows the scenario's policy, " + to_string(asked.policy) +
            ", so its `expect` lines may not hold.\n";
  }
  if (!asked.tuning.handle_promotion_failure) {
    text += "// -XX:-HandlePromotionFailure is left out: JVMs since 6u24 act as if it were on.\n";
  }
  const Bytes threshold = round_down(given.tuning.pretenure_bytes, word_bytes);
  const auto takes_short_cut = [&](const auto& each) {
    if (given.tuning.use_tlab) return given.policy.jdk == 8;
    return given.policy.jdk <= 17 && threshold != 0 && Layout().size_of(each.second) >= threshold;
  };
  if (std::ranges::any_of(classes, takes_short_cut)) {
    text +=
        "// This JDK's interpreter puts an instance straight in Eden, with no pretenuring and no\n"
        "// new TLAB, and the prediction does not allow for that.\n";
  }
  return text;
}

// "  PREFIX a, b, c;", on as many lines as it takes.
std::string declare(std::string_view prefix, const std::vector<std::string>& names) {
  constexpr std::size_t per_line = 12;
  std::string text;
  for (std::size_t i = 0; i < names.size(); i += per_line) {
    const auto first = names.begin() + static_cast<std::ptrdiff_t>(i);
    const auto count = static_cast<std::ptrdiff_t>(std::min(per_line, names.size() - i));
    text += fmt::format("  {} {};\n", prefix, fmt::join(first, first + count, ", "));
  }
  return text;
}

std::string declare_class(const std::string& name, Shape shape) {
  const auto fields = [](char letter, std::uint32_t count) {
    std::vector<std::string> names;
    for (std::uint32_t i = 0; i < count; ++i) names.push_back(letter + std::to_string(i));
    return names;
  };
  return fmt::format("\n  static class {} {{\n{}{}  }}\n", name,
                     declare("  Object", fields('r', shape.refs)),
                     declare("  byte", fields('b', shape.bytes)));
}

std::string write_main(const Settings& asked, const Survey& found) {
  const std::string collect =
      fmt::format("    for (int round = 0; round < {}; round++) System.gc();\n",
                  found.warm_up / (found.pads ? 2 : 1));
  std::string text =
      "\n  public static void main(String[] args) {\n"
      "    // Move the JVM's own objects to old.\n"
      "    loadClasses();\n" +
      collect;
  if (found.pads) {
    text += fmt::format(
        "    Runtime runtime = Runtime.getRuntime();\n"
        "    long missing = {}L - (runtime.totalMemory() - runtime.freeMemory());  // `resident`\n"
        "    if (missing >= 16) padding = new long[(int) (missing / 8 - 2)];\n{}",
        asked.resident, collect);
  }
  if (asked.startup != 0) text += fmt::format("    drop(new long[{}]);\n", asked.startup / 8 - 2);
  return text +
         "\n    scenario();\n"
         "    if (outOfMemory > 0) System.out.println(\"OutOfMemoryErrors: \" + outOfMemory);\n"
         "  }\n\n"
         "  // The object escapes, so that no compiler can leave its allocation out.\n"
         "  static volatile Object dropped;\n"
         "  static void drop(Object garbage) { dropped = garbage; dropped = null; }\n";
}

// A long loop is split into methods, which would not see its counter.
Scenario without_strides(Scenario scenario) {
  constexpr std::uint64_t most_steps = 1'000'000;
  if (std::ranges::none_of(scenario.statements, &Statement::stride)) return scenario;
  if (count_steps(scenario.statements) > most_steps) {
    throw InputError(fmt::format(
        "Java export writes out each round of a scenario that uses `i`, and takes at most {} steps",
        most_steps));
  }
  unroll(scenario);
  return scenario;
}

}  // namespace

std::string write_program(const Source& source, const Scenario& written, const std::string& stem,
                          std::string_view quoted_file) {
  const Scenario scenario = without_strides(written);
  const Survey found = survey(source, scenario);
  Names names(scenario.variables);
  std::vector<std::string> variables;
  for (Variable variable{}; variable < scenario.variables.limit(); ++variable) {
    variables.push_back(names.variable(variable));
  }
  if (found.pads) variables.emplace_back("padding");
  Classes classes;
  for (const Statement& statement : scenario.statements) {
    const Shape shape = statement.shape;
    if (shape.kind == Kind::instance) classes.emplace(names.type(shape), shape);
  }
  const std::string main_class = main_class_name(stem);

  std::string text = fmt::format(
      "// {} as a Java program, for JDK {}.\n"
      "// After {} full collections to warm up, Tenure predicts {}.\n{}//\n"
      "//   javac {}\n"
      "//   java {} -cp . {}\n"
      "class {} {{\n"
      "  static final int K = 1024, M = 1024 * K;\n",
      comment_text(std::filesystem::path(source.name).filename().string()),
      found.settings.policy.jdk, found.warm_up, describe_collections(found.total),
      caveats(scenario.settings, found, classes), comment_text(quoted_file),
      java_flags(found.settings, found.warm_up), main_class, main_class);
  text += declare("static Object", variables) + "  static int outOfMemory;\n";
  text += write_methods(scenario, found, classes, names) + write_main(scenario.settings, found);
  for (const auto& [name, shape] : classes) text += declare_class(name, shape);
  return text + "}\n";
}

}  // namespace tenure::java
