#include "tenure/java/listing/outline.hpp"

#include "tenure/java/listing/values.hpp"

namespace tenure::java {
namespace {

bool is_type_word(std::string_view word) {
  return is_listed(word, "class interface enum record") && word[0] >= 'a';
}

// From the first name to the semicolon. A comma may also stand between type arguments.
void read_fields(Scanner& in, Class& owner, const Member& common, std::vector<Member>& fields) {
  do {
    Member field = common;
    std::tie(field.name, field.type) = take_declarator(in, common.type);
    const bool is_field = text::is_one_of(in.peek(), "=,;");
    if (in.accept('=')) field.code = in;
    skip_to(in, ",;}");
    if (!is_field) continue;
    if (!field.is_static && primitive_bytes(field.type) == 0) field.index = owner.shape.refs++;
    if (!field.is_static) owner.shape.bytes += primitive_bytes(field.type);
    fields.push_back(field);
  } while (in.accept(','));
  if (in.peek() != ';') in.expected("';'");
}

// Returns the offset of the member's last character.
std::size_t read_member(Scanner& in, Class& owner, Outline& outline, std::size_t begin) {
  Scanner declared = in;
  const Type type = accept_declared_type(declared).value_or(Type{});
  if (Scanner after = declared; !type.name.empty() && !is_type_word(type.name)) {
    take_declarator(after, type);
    if (!text::is_one_of(after.peek(), "=,;({")) in.expected("a field or a method");
  }
  Member member{{}, &owner, skip_modifiers(in) || owner.name.empty(), type, {}, 0, {}, begin};
  for (; !text::is_one_of(in.peek(), "({=;}"); skip_token(in)) member.name = in.peek_name();
  if (in.peek() != '(' && in.peek() != '{') {
    if (type.name.empty()) declared.expected("a field or a method");
    read_fields(in = declared, owner, member, outline.fields);
    return in.offset();
  }
  for (Scanner list = in; list.accept('(') || list.accept(',');) {
    if (const std::optional<Type> each = accept_declared_type(list))
      member.parameters.push_back(take_declarator(list, *each));
  }
  skip_to(in, "{;");
  member.code = in;
  member.end = skip_brackets(in);
  if (member.name == "finalize")
    owner.obstacle = refusal(declared, "`finalize`", "a scenario has `finalize a`");
  if (member.code->peek() == '{' && !is_type_word(type.name))
    (member.name.empty() ? outline.fields : outline.methods).push_back(member);
  return member.end;
}

}  // namespace

bool is_at_listing(Scanner in) {
  if (skip_modifiers(in) && in.peek() == '{') return true;
  const auto type = accept_declared_type(in);
  if (!type) return false;
  in.take_name();
  return is_type_word(type->name) || type->name == "void" ||
         (in.accept('(') && in.accept(')') && (in.peek() == '{' || in.peek_name() == "throws"));
}

const Member& Outline::read(Scanner& in) {
  const Scanner start = in;
  Class* open = &classes.front();
  for (std::size_t previous_end = 0;; in.accept(';')) {
    Scanner after = in;
    const bool is_static = skip_modifiers(after);
    const bool in_class = open->outer != nullptr;
    if (!in_class && after.offset() == in.offset() && !is_at_listing(in)) break;
    if (after.accept_word("class")) {
      open = &classes.emplace_back(Class{after.peek_name(), open});
      if (in_class && !is_static) open->obstacle = refusal(in, "an inner class", "make it static");
      for (in = after; in.peek() != '{'; skip_token(in)) {
        if (in.peek_name() == "extends")
          open->obstacle = refusal(in, "`extends`", "copy the superclass's members in");
      }
      previous_end = in.offset();
      in.require('{');
    } else if (in.accept('}')) {
      open = open->outer;
    } else if (in.peek() != ';') {
      previous_end = read_member(in, *open, *this, previous_end);
    }
  }
  const bool has_main = std::ranges::count(methods, "main", &Member::name) > 0;
  const auto could_run = [&](const Member& each) {
    return has_main ? each.name == "main" : each.type.name == "void" && each.parameters.empty();
  };
  const auto entry = std::ranges::find_if(methods, could_run);
  if (entry == methods.end()) start.fail("this listing has no method to run: add a `main`");
  if (const auto other = std::find_if(entry + 1, methods.end(), could_run); other != methods.end())
    other->code->fail("this is a second method to run: have exactly one `main`, which calls one");
  return *entry;
}

}  // namespace tenure::java
