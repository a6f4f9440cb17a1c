#include "tenure/java/reading.hpp"

#include "tenure/java/listing/comment_flags.hpp"
#include "tenure/java/real_jvm.hpp"
#include "tenure/scenario/text/statement_reader.hpp"

namespace tenure::java {
namespace {

// One with a cast, or with a second assignment in it.
bool is_at_java_assignment(Scanner in) {
  while (!in.at_statement_end() && !in.accept('=')) skip_token(in);
  return in.peek() == '(' || (!in.take_name().empty() && in.peek() == '=');
}

// `hash a` and `weak a = b` only look like one.
bool is_at_declaration(Scanner in) {
  const auto starts_it = [&](const Form& form) {
    return is_listed(in.peek_name(), form.spelling.substr(0, form.spelling.find(' ')));
  };
  return std::ranges::none_of(forms, starts_it) && accept_declared_type(in) &&
         !in.take_name().empty() && text::is_one_of(in.peek(), "=,;[");
}

// Passes what comes along when a listing is copied: a code fence, a `javac` command, an import.
bool skip_surroundings(Scanner& in) {
  Scanner after = in;
  if (is_listed(after.take_name(), "package import") && !after.peek_name().empty()) {
    skip_to(in, ";\n");
    return true;
  }
  after = in;
  if (!after.accept("$ ")) after.accept('>');
  const bool compiles = after.accept_word("javac") && after.peek() != '=' && after.peek() != '[';
  if (!compiles && !in.rest().starts_with("```")) return false;
  const std::string_view line = in.rest().substr(0, in.rest().find('\n'));
  if (compiles && line.find(".java") == std::string_view::npos) return false;
  in.advance(std::min(line.find("&&"), line.size()));
  in.accept("&&");
  return true;
}

// Java's keywords can be a scenario's variables, so what follows the first word decides.
bool is_at_java_statement(const Scanner& in) {
  Scanner after = in;
  const std::string_view word = after.take_name();
  if (after.peek() == '=' || (after.peek() == '[' && skip_dimensions(after) == 0))
    return is_at_java_assignment(in);
  if (word == "do")  // which is a scenario's before the name of an action
    return after.take_name().empty() || !(after.at_statement_end() || after.accept_word("on"));
  return is_listed(word, "for try if while switch synchronized") || after.peek() == '.' ||
         is_at_declaration(in);
}

// Takes whatever is Java, a whole listing or one statement, and leaves the rest to the scenario's
// own readers.
Scenario read_mixture(std::string_view plain, const PolicyChoice& policy, JavaRun& run) {
  Scenario scenario;
  text::SettingsReader head(policy);
  text::Program program(plain, scenario);
  Interpreter java(program);
  bool takes_settings = true;  // as it does after a listing, whose command line often follows it
  for (Scanner in(plain); in.skip_separators();) {
    if (skip_surroundings(in)) continue;
    if (takes_settings && text::SettingsReader::is_at_setting(in)) {
      head.read(in);
    } else if (takes_settings = is_at_listing(in.joining_lines()); takes_settings) {
      java.run_listing(in);
    } else if (is_at_java_statement(in)) {
      java.run_statement(in);
    } else {
      read_statement(in, program, java.constants);
    }
  }
  program.finish();
  if (head.flags.empty() && !head.has_flags_line) {
    head.flags = comment_flags(plain, head, java);
    if (!head.flags.empty()) head.pasted_offset = head.flags[0].offset;
  }
  scenario.settings = settle(head, java, policy.may_have_tlabs, run);
  return scenario;
}

Reading read_text(const Source& source, const PolicyChoice& policy) {
  Reading reading;
  reading.scenario = read_plainly(source, [&](std::string_view plain) {
    const std::optional<std::string> unnumbered = without_line_numbers(plain);
    return read_mixture(unnumbered ? *unnumbered : plain, policy, reading.java);
  });
  return reading;
}

}  // namespace

Scenario parse_scenario(const Source& source, const PolicyChoice& policy) {
  return read_text(source, policy).scenario;
}

Reading read_run(const Source& source, const PolicyChoice& policy, bool is_comparing) {
  Reading reading = read_text(source, policy);
  rehearse(source, reading.scenario, reading.java, is_comparing);
  return reading;
}

}  // namespace tenure::java
