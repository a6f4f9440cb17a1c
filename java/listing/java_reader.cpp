#include "tenure/java/listing/java_reader.hpp"

#include "tenure/java/listing/actions.hpp"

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

}  // namespace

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

// Java's keywords can be a scenario's variables, so what follows the first word decides.
bool JavaReader::read(Scanner& in) {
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
  Action(in, variables_, false).read();
  in.require_end();
  return true;
}

void JavaReader::read_listing(Scanner& in) {
  if (seen_.listing) in.fail("this is a second listing: a file has one");
  seen_.listing = in.offset();
  Scanner whole = in.joining_lines();
  const Outline outline = read_outline(whole);
  variables_.count_assignments(in.joining_lines(), whole.offset());
  walker_.run(outline);
  in.move_to(whole);
}

}  // namespace tenure::java
