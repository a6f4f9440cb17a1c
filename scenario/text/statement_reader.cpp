#include "tenure/scenario/text/statement_reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>
#include <span>

#include "tenure/scenario/input_error.hpp"
#include "tenure/scenario/limits.hpp"
#include "tenure/scenario/text/settings_reader.hpp"
#include "tenure/scenario/text/spelling.hpp"

namespace tenure::text {
namespace {

constexpr std::string_view shapes = "byte[N], Object[N] or object(refs=N, bytes=N)";

std::optional<Space> accept_space(Scanner& in) {
  if (in.accept_word("survivor")) return Space::from;
  for (const Space space : all_spaces) {
    if (in.accept_word(name_of(space))) return space;
  }
  return std::nullopt;
}

bool accept_literal(Scanner& in, std::string_view text) {
  return is_letter(text[0]) ? in.accept_word(text) : in.accept(text[0]);
}

// What a form spells after `a =`, or else at the start of a statement. Empty if it cannot be there.
std::span<const Piece> pieces_for(const Form& form, bool assigned) {
  const std::span<const Piece> pieces = pieces_of(form.op);
  if (pieces[0].operand == Operand::result) return pieces.subspan(2);
  if ((pieces[0].operand == Operand::target) != assigned) return {};
  return pieces.subspan(assigned ? 2 : 0);
}

// How far the text follows a spelling, up to its first number or shape. That tells forms apart.
struct Match {
  Scanner end;
  const Piece* missing = nullptr;
  bool has_keyword = false;

  [[nodiscard]] auto merit() const { return std::pair(end.offset(), missing == nullptr); }
};

Match match(Scanner in, std::span<const Piece> pieces) {
  bool has_keyword = false;
  for (const Piece& piece : pieces) {
    bool found = false;
    if (!piece.operand) {
      found = accept_literal(in, piece.text);
      has_keyword |= found;
    } else if (piece.operand == Operand::space) {
      found = accept_space(in).has_value();
    } else if (is_variable(*piece.operand)) {
      found = in.peek_name() != "new" && !in.take_name().empty();
    } else if (piece.operand == Operand::name) {
      found = !in.take_name().empty();
    } else if (piece.operand == Operand::via) {  // `a = weak via b` reads no weak root
      if (Scanner after = in; after.accept_word("via") && !after.take_name().empty()) in = after;
      break;
    } else if (is_clause(*piece.operand) || !in.at_statement_end()) {
      break;
    }
    if (!found) return {in, &piece, has_keyword};
  }
  return {in, nullptr, has_keyword};
}

std::string describe(const Piece& piece) {
  if (!piece.operand) return fmt::format("`{}`", piece.text);
  if (piece.operand == Operand::space) return "a space (eden, from, survivor, to or old)";
  if (piece.operand == Operand::shape) return std::string(shapes);
  if (piece.operand == Operand::name) return "a name that the subject declares";
  if (piece.operand == Operand::setting) return "a value";
  return is_variable(*piece.operand) ? "a variable" : "a number";
}

[[noreturn]] void refuse_statement(const Scanner& at) {
  if (SettingsReader::is_at_setting(at)) {
    at.fail("settings come first: move this line above the first statement");
  }
  Scanner after = at;
  const std::string_view word = after.take_name();
  if (after.peek() == unreadable) after.expected("'='");
  std::vector<std::string_view> keywords{"policy", "flags", "heap", "resident", "history"};
  for (const Form& form : forms) {
    const std::span<const Piece> pieces = pieces_for(form, false);
    if (!pieces.empty() && is_letter(pieces[0].text[0])) keywords.push_back(pieces[0].text);
  }
  const Nearest guess = nearest(word, keywords);
  if (guess.edits <= 2 && guess.edits < word.size()) {
    at.fail(fmt::format("unknown statement '{}': did you mean `{}`?", word, guess.word));
  }
  at.expected("a statement such as `a = new byte[2M]`");
}

// A keyword can also be a variable, as in `copy[0] = null`, so the longest match wins.
const Form& form_at(const Scanner& in, bool assigned) {
  const Form* chosen = nullptr;
  Match best{in};
  for (const Form& form : forms) {
    const std::span<const Piece> pieces = pieces_for(form, assigned);
    if (pieces.empty()) continue;
    const Match next = match(in, pieces);
    if (chosen != nullptr && next.merit() <= best.merit()) continue;
    chosen = &form;
    best = next;
  }
  if (best.missing == nullptr) return *chosen;
  std::set<std::string> wanted;
  for (const Form& form : forms) {
    const Match next = match(in, pieces_for(form, assigned));
    if (next.has_keyword && next.merit() == best.merit()) wanted.insert(describe(*next.missing));
  }
  if (!wanted.empty()) best.end.expected(fmt::to_string(fmt::join(wanted, " or ")));
  if (assigned) in.expected("a variable, null or `new`");
  refuse_statement(in);
}

Shape read_fields(Scanner& in, const Constants& constants) {
  const Scanner at = in;
  std::optional<std::uint32_t> refs;
  std::optional<std::uint32_t> bytes;
  const auto read_field = [&](std::string_view name, std::optional<std::uint32_t>& count) {
    if (count || !in.accept_word(name)) return false;
    in.require('=');
    count = read_at_most(in, constants, max_instance_fields, name);
    in.accept(',');
    return true;
  };
  while (!in.accept(')')) {
    if (!read_field("refs", refs) && !read_field("bytes", bytes)) {
      in.expected("`refs=N` or `bytes=N`, each at most once, and ')'");
    }
  }
  const Shape shape{Kind::instance, refs.value_or(0), bytes.value_or(0)};
  if (shape.refs + shape.bytes > max_instance_fields) {
    at.fail(fmt::format("an instance has at most {} refs and bytes in all", max_instance_fields));
  }
  return shape;
}

Word read_word(Scanner& in) {
  if (in.peek_name().empty()) in.expected("a name");
  const Scanner at = in;
  try {
    return word_for(in.take_name());
  } catch (const InputError& error) {
    at.fail(error.what());
  }
}

void read_weakness(Scanner& in, const Constants& constants, Statement& statement) {
  in.require('(');
  const auto* const weakness = std::ranges::find_if(
      all_weaknesses, [&](Weakness each) { return in.accept_word(name_of(each)); });
  if (weakness == all_weaknesses.end()) in.expected("`values`, `keys` or `both`");
  statement.weakness = *weakness;
  in.require('=');
  statement.amount = read_at_most(in, constants, max_array_length, "a count");
  in.require(')');
}

class StatementReader {
 public:
  StatementReader(Scanner& in, Program& program, const Constants& constants)
      : in_(in), program_(program), constants_(constants) {}

  void read() {
    program_.move_to(in_);
    const Scanner at = in_;
    Scanner after = in_;
    const std::string_view name = after.take_name();
    const bool assigned = !name.empty() && after.accept('=');
    if (assigned) in_ = after;
    Statement statement = read_form(assigned);
    if (assigned) statement.target = program_.assign(at, name);
    program_.add(statement);
    if (!is_brace(statement.op)) in_.require_end();
  }

 private:
  Statement read_form(bool assigned) {
    const Form& form = form_at(in_, assigned);
    Statement statement{.op = form.op};
    for (const Piece& piece : pieces_for(form, assigned)) {
      if (piece.operand) {
        if (piece.after_space && form.op == Op::copy) in_.accept(',');
        read_operand(*piece.operand, statement);
      } else if (piece.text == "{") {
        while (in_.accept('\n')) {
        }
        in_.require('{');
      } else if (!accept_literal(in_, piece.text)) {
        in_.expected(fmt::format("'{}'", piece.text));
      }
    }
    return statement;
  }

  void read_operand(Operand operand, Statement& statement) {
    switch (operand) {
      case Operand::result:
      case Operand::target:
      case Operand::named:
        statement.target = program_.assign(in_, in_.peek_name());
        in_.take_name();
        break;
      case Operand::holder:
        statement.target = read_variable();
        break;
      case Operand::source:
        statement.source = read_variable();
        break;
      case Operand::value:
        statement.source = read_variable_or_null();
        break;
      case Operand::to:
        statement.target_index = read_index(statement);
        break;
      case Operand::from:
        statement.source_index = read_index(statement);
        break;
      case Operand::skip:
        statement.source_index = read_at_most(in_, constants_, max_array_length, "a count");
        break;
      case Operand::setting:
        if (!in_.peek_name().empty()) {
          statement.setting = read_word(in_);
          break;
        }
        [[fallthrough]];
      case Operand::work:
        statement.amount = read_at_most(in_, constants_, ~std::uint32_t{0}, "this number");
        break;
      case Operand::name:
        statement.word = read_word(in_);
        break;
      case Operand::weakness:
        if (in_.accept_word("weak")) read_weakness(in_, constants_, statement);
        break;
      case Operand::as:
      case Operand::via:
        if (in_.accept_word(operand == Operand::as ? "as" : "via")) statement.word = read_word(in_);
        break;
      case Operand::key:
        if (in_.accept_word("key")) statement.key = read_variable();
        break;
      case Operand::count:
        statement.amount = read_at_most(in_, constants_, max_array_length, "a count");
        break;
      case Operand::number:
      case Operand::size:
        statement.amount = read_expression(in_, constants_);
        break;
      case Operand::shape:
        statement.shape = read_shape(in_, constants_);
        break;
      case Operand::space:
        statement.space = accept_space(in_).value_or(Space::eden);  // the match has seen one
        break;
    }
  }

  // A number, or `i`, `i + 3`, `16 * i` or `16 * i + 3`.
  std::uint32_t read_index(Statement& statement) {
    Scanner ahead = in_;
    const std::uint64_t stride = is_digit(ahead.peek()) ? read_number(ahead) : 1;
    if ((ahead.offset() == in_.offset() || ahead.accept('*')) && ahead.take_name() == "i") {
      if (!may_stride(statement.op) || !program_.is_in_loop())
        in_.fail(
            "`i` is the round of a `repeat`, for a statement inside one that has a single index");
      if (stride > max_array_length)
        in_.fail(fmt::format("an index is at most {}", max_array_length));
      statement.stride = static_cast<std::uint32_t>(stride);
      in_.move_to(ahead);
      if (!in_.accept('+')) return 0;
    }
    return read_at_most(in_, constants_, max_array_length, "an index");
  }

  Variable read_variable() {
    const Variable variable = program_.assigned(in_, in_.peek_name());
    in_.take_name();
    return variable;
  }

  Variable read_variable_or_null() {
    Scanner after = in_;
    if (const bool made = after.take_name() == "new"; made || after.peek() == '[') {
      in_.fail(fmt::format(
          "only a variable or null can be stored: write `x = {}`, then `t[0] = x`, then `x = null`",
          made ? "new ..." : "...[...]"));
    }
    if (in_.peek_name() != "null") return read_variable();
    in_.take_name();
    return no_variable;
  }

  Scanner& in_;
  Program& program_;
  const Constants& constants_;
};

}  // namespace

Shape read_shape(Scanner& in, const Constants& constants) {
  const bool bytes = in.accept_word("byte");
  if (!bytes && !in.accept_word("object")) {
    in.expected(shapes);
  }
  if (!bytes && in.accept('(')) return read_fields(in, constants);
  in.require('[');
  const std::uint32_t length = read_at_most(in, constants, max_array_length, "an array's length");
  in.require(']');
  return bytes ? Shape{Kind::byte_array, 0, length} : Shape{Kind::ref_array, length, 0};
}

void read_statement(Scanner& in, Program& program, const Constants& constants) {
  StatementReader(in, program, constants).read();
}

}  // namespace tenure::text
