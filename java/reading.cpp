#include "tenure/java/reading.hpp"

#include "tenure/java/listing/actions.hpp"
#include "tenure/java/listing/comment_flags.hpp"
#include "tenure/java/program_end.hpp"
#include "tenure/java/real_jvm.hpp"
#include "tenure/scenario/text/flag_values.hpp"
#include "tenure/scenario/text/settings_reader.hpp"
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

  Scenario read(JavaRun& run) && {
    Scanner in(plain_);
    // A listing's command line often follows it.
    for (bool takes_settings = true; in.skip_separators();) {
      if (skip_surroundings(in)) continue;
      if (takes_settings && text::SettingsReader::is_at_setting(in)) {
        head_.read(in);
        continue;
      }
      const bool had_listing = seen_.listing.has_value();
      if (!read_java(in)) read_statement(in, program_, variables_.scope.constants);
      takes_settings = !had_listing && seen_.listing;
    }
    program_.finish();
    if (head_.flags.empty() && !head_.has_flags_line) {
      head_.flags = comment_flags(plain_, head_.settings, seen_);
      if (!head_.flags.empty()) head_.pasted_offset = head_.flags[0].offset;
    }
    scenario_.settings = head_.finish();
    run = run_of(scenario_.settings);
    return std::move(scenario_);
  }

 private:
  // Java's keywords can be a scenario's variables, so what follows the first word decides.
  // Returns false, having read nothing, if what starts here is no Java.
  bool read_java(Scanner& in) {
    Scanner after = in;
    const std::string_view word = after.take_name();
    if (text::is_digit(in.peek()))
      in.fail("no statement starts with a number: take line numbers out");
    if (word.empty() && in.peek() != '@') return false;
    if (after.accept('=')) {
      if (!is_at_java_value(after)) return false;
    } else if (after.peek() == '[' && skip_dimensions(after) == 0) {
      if (!is_at_java_store(after)) return false;
    } else if (word == "for" || word == "try") {
      in.move_to(walker_.run(in));
      return true;
    } else if (word == "package" || word == "import") {
      skip_to(in, ";\n");
      return true;
    } else if (is_listed(word, "if while do switch synchronized")) {
      refuse_java(in);
    } else if (is_at_listing(in.joining_lines())) {
      read_listing(in);
      return true;
    } else if (after.peek() != '.') {
      Scanner type = in;
      skip_modifiers(type);
      const bool modified = type.offset() != in.offset();
      const bool is_array = type.take_name() == word && type.peek() == '[';
      if (!modified && !is_array && !is_listed(word, "byte Object var int long")) return false;
    }
    read_action(in, variables_, false);
    in.require_end();
    return true;
  }

  void read_listing(Scanner& in) {
    if (seen_.listing) in.fail("this is a second listing: a file has one");
    seen_.listing = in.offset();
    Scanner whole = in.joining_lines();
    const Outline outline = read_outline(whole);
    variables_.count_assignments(in.joining_lines(), whole.offset());
    walker_.run(outline);
    in.move_to(whole);
  }

  [[nodiscard]] JavaRun run_of(const Settings& settings) const {
    const bool is_own = head_.has_flags_line || settings.heap;
    const std::optional<std::size_t> from_java =
        head_.pasted_offset || is_own ? head_.pasted_offset : seen_.listing;
    const bool asks_jvm = from_java && !head_.names_policy;
    if (asks_jvm) require_modelled_jvm(head_.flags, settings, *from_java, seen_);
    const auto* exits =
        find_flag(head_.flags, {"ExitOnOutOfMemoryError", "CrashOnOutOfMemoryError"});
    const auto* metaspace = small_metaspace(head_.flags);
    return {.from_java = from_java || seen_.listing,
            .asks_jvm = asks_jvm,
            .has_tlabs = find_flag(head_.flags, {"UseTLAB"}) == nullptr,
            .ends_out_of_memory =
                asks_jvm || seen_.listing || (exits != nullptr && switch_value(*exits)),
            .left_out = metaspace != nullptr ? spelling(*metaspace) : "",
            .garbage_of_prints = seen_.garbage_of_prints};
  }

  std::string_view plain_;
  Scenario scenario_;
  text::SettingsReader head_;
  text::Program program_;
  Variables variables_{program_};
  Seen seen_;
  Walker walker_{variables_, seen_};
};

Reading parse_text(const Source& source, const PolicyChoice& policy) {
  Reading reading;
  reading.scenario = read_plainly(source, [&](std::string_view plain) {
    return MixtureReader(plain, policy).read(reading.java);
  });
  return reading;
}

}  // namespace

Scenario parse_scenario(const Source& source, const PolicyChoice& policy) {
  return parse_text(source, policy).scenario;
}

Reading read_run(const Source& source, const PolicyChoice& policy) {
  Reading reading = parse_text(source, policy);
  if (reading.java.ends_out_of_memory) find_end(source, reading.scenario, reading.java);
  return reading;
}

}  // namespace tenure::java
