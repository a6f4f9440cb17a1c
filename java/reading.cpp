#include "tenure/java/reading.hpp"

#include "tenure/java/listing/comment_flags.hpp"
#include "tenure/java/real_jvm.hpp"
#include "tenure/scenario/text/statement_reader.hpp"

namespace tenure::java {
namespace {

// A cast, or a second assignment.
bool is_at_java_value(Scanner in) {
  return in.peek() == '(' || (!in.take_name().empty() && in.peek() == '=');
}

bool is_at_java_store(Scanner in) {
  while (!in.at_statement_end() && !in.accept('=')) skip_token(in);
  return in.peek() == '(';
}

// `hash a` and `weak a = b` only look like one.
bool is_at_declaration(Scanner in) {
  const auto starts_it = [&](const Form& form) {
    return is_listed(in.peek_name(), form.spelling.substr(0, form.spelling.find(' ')));
  };
  return std::ranges::none_of(forms, starts_it) && accept_declared_type(in) &&
         !in.take_name().empty() && text::is_one_of(in.peek(), "=,;[");
}

// What follows the `do` of a scenario, which starts no loop.
bool is_at_action(Scanner in) {
  return !in.take_name().empty() && (in.at_statement_end() || in.accept_word("on"));
}

// Passes a line that comes along when a listing is copied: a code fence, or a `javac` command.
bool skip_surroundings(Scanner& in) {
  Scanner after = in;
  if (!after.accept("$ ")) after.accept('>');
  const bool compiles = after.accept_word("javac") && after.peek() != '=' && after.peek() != '[';
  if (!compiles && !in.rest().starts_with("```")) return false;
  const std::string_view line = in.rest().substr(0, in.rest().find('\n'));
  if (compiles && line.find(".java") == std::string_view::npos) return false;
  in.advance(std::min(line.find("&&"), line.size()));
  in.accept("&&");
  return true;
}

// Takes whatever is Java, a whole listing or one statement, and leaves the rest to the scenario's
// own readers. It is no compiler.
class MixtureReader {
 public:
  MixtureReader(std::string_view plain, const PolicyChoice& policy)
      : plain_(plain), head_(policy), program_(plain, scenario_) {}

  Scenario read(bool may_have_tlabs, JavaRun& run) && {
    Scanner in(plain_);
    // A listing's command line often follows it.
    for (bool takes_settings = true; in.skip_separators();) {
      if (skip_surroundings(in)) continue;
      if (takes_settings && text::SettingsReader::is_at_setting(in)) {
        head_.read(in);
        continue;
      }
      const bool had_listing = java_.listing.has_value();
      if (!read_java(in)) read_statement(in, program_, java_.constants);
      takes_settings = !had_listing && java_.listing;
    }
    program_.finish();
    if (head_.flags.empty() && !head_.has_flags_line) {
      head_.flags = comment_flags(plain_, head_, java_);
      if (!head_.flags.empty()) head_.pasted_offset = head_.flags[0].offset;
    }
    scenario_.settings = settle(head_, java_, may_have_tlabs, run);
    return std::move(scenario_);
  }

 private:
  // Java's keywords can be a scenario's variables, so what follows the first word decides.
  // Returns false, having read nothing, if what starts here is no Java.
  bool read_java(Scanner& in) {
    Scanner after = in;
    const std::string_view word = after.take_name();
    if (word.empty() && in.peek() != '@') return false;
    if (after.accept('=')) {
      if (!is_at_java_value(after)) return false;
    } else if (after.peek() == '[' && skip_dimensions(after) == 0) {
      if (!is_at_java_store(after)) return false;
    } else if (word == "package" || word == "import") {
      skip_to(in, ";\n");
      return true;
    } else if (word == "do" && is_at_action(after)) {
      return false;
    } else if (!is_listed(word, "for try if while do switch synchronized")) {
      if (is_at_listing(in.joining_lines())) {
        java_.run_listing(in);
        return true;
      }
      if (after.peek() != '.' && !is_at_declaration(in)) return false;
    }
    java_.run_statement(in);
    return true;
  }

  std::string_view plain_;
  Scenario scenario_;
  text::SettingsReader head_;
  text::Program program_;
  Interpreter java_{program_};
};

Reading read_text(const Source& source, const PolicyChoice& policy) {
  Reading reading;
  reading.scenario = read_plainly(source, [&](std::string_view plain) {
    const std::optional<std::string> unnumbered = without_line_numbers(plain);
    return MixtureReader(unnumbered ? *unnumbered : plain, policy)
        .read(policy.may_have_tlabs, reading.java);
  });
  return reading;
}

Reading rehearsed(const Source& source, Reading reading) {
  // G1's forecast finds its own end.
  const bool needs_end =
      reading.java.ends_out_of_memory && !is_g1(reading.scenario.settings.policy);
  if (needs_end || reading.java.has_any_size) rehearse(source, reading.scenario, reading.java);
  return reading;
}

}  // namespace

Scenario parse_scenario(const Source& source, const PolicyChoice& policy) {
  return read_text(source, policy).scenario;
}

Reading read_run(const Source& source, const PolicyChoice& policy) {
  Reading reading = read_text(source, policy);
  if (!reading.java.asks_jvm || reading.java.names_collector)
    return rehearsed(source, std::move(reading));
  const std::string cause =
      "no collector is named, so JDK 17 would use G1 and JDK 8 Parallel. A plain `tenure run` "
      "compares them with Serial, and for anything else: add -XX:+UseSerialGC, ";
  throw NoCollector(message_at(source, 0, cause + std::string(or_name_a_policy)), source);
}

Reading read_for(const Policy& policy, const Source& source) {
  return rehearsed(source, read_text(source, {.fallback = policy}));
}

}  // namespace tenure::java
