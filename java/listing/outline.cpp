#include "tenure/java/listing/outline.hpp"

#include <functional>

namespace tenure::java {
namespace {

constexpr std::string_view type_words = "class interface enum record";

struct Initializer {
  Scanner at;
  bool is_static;
};

// The members that stand in no class are one too, with no name.
struct Class {
  Scanner at;
  std::string_view name = {};
  std::vector<Initializer> initializers = {};
  std::vector<Method> methods = {};
};

// Returns the offset of the member's last character.
std::size_t read_member(Scanner& in, Class& owner, std::size_t after_previous) {
  const Scanner at = in;
  const bool is_static = skip_modifiers(in) || owner.name.empty();
  if (is_listed(in.peek_name(), type_words)) {
    skip_to(in, "{");
    return skip_brackets(in);
  }
  if (in.peek() == '{') {
    owner.initializers.push_back({in, is_static});
    return skip_brackets(in);
  }
  std::string_view name;
  for (; !text::is_one_of(in.peek(), "({=;}"); skip_token(in)) {
    name = in.peek_name();
  }
  if (in.peek() != '(' && in.peek() != '{') {
    owner.initializers.push_back({at, is_static});
    skip_to(in, ";}");
    const std::size_t end = in.offset();
    in.require(';');
    return end;
  }
  Scanner parameters = in;
  const bool has_parameters = parameters.accept('(') && parameters.peek() != ')';
  skip_to(in, "{;");
  if (in.peek() == ';') return in.offset();
  const Scanner body = in;
  const std::size_t end = skip_brackets(in);
  owner.methods.push_back({name, body, {after_previous, end}, is_static, has_parameters});
  return end;
}

Class read_class(Scanner& in) {
  Class read{in};
  in.take_name();
  read.name = in.take_name();
  if (in.peek_name() == "extends") in.fail("a superclass may allocate too, and is not read");
  skip_to(in, "{");
  Scanner whole = in;
  skip_brackets(whole);
  std::size_t previous = in.offset();
  in.require('{');
  while (!in.accept('}')) {
    if (!in.accept(';')) previous = read_member(in, read, previous);
  }
  return read;
}

Outline outline_of(const Class& chosen) {
  const std::vector<Method>& methods = chosen.methods;
  const auto main = std::ranges::find(methods, "main", &Method::name);
  if (methods.empty()) chosen.at.fail("this class has no method to run");
  if (main == methods.end() && methods.size() > 1) {
    methods[1].body.fail("this is a second method, and no `main` says which runs: add one");
  }
  Outline outline{chosen.name, {}, methods};
  if (main != methods.end()) outline.entry = main - methods.begin();
  for (const auto& [at, is_static] : chosen.initializers) {
    if (is_static || !methods[outline.entry].is_static) outline.initializers.push_back(at);
  }
  return outline;
}

}  // namespace

bool is_at_listing(Scanner in) {
  if (skip_modifiers(in) && in.peek() == '{') return true;
  const auto type = accept_type(in);
  if (!type || type->name == "new" || in.take_name().empty()) return false;
  return is_listed(type->name, type_words) || type->name == "void" ||
         (in.accept('(') && in.accept(')') && (in.peek() == '{' || in.peek_name() == "throws"));
}

Outline read_outline(Scanner& in) {
  std::vector<Class> classes{{in}};
  for (std::size_t previous = 0;;) {
    Scanner after = in;
    skip_modifiers(after);
    if (after.offset() == in.offset() && !is_at_listing(in)) break;
    if (after.peek_name() == "class") {
      classes.push_back(read_class(in = after));
    } else {
      previous = read_member(in, classes[0], previous);
    }
    in.accept(';');
  }
  if (classes.size() > 1 && classes[0].methods.empty()) classes.erase(classes.begin());
  const auto has_main = [](const Class& each) {
    return std::ranges::count(each.methods, "main", &Method::name) > 0;
  };
  if (std::ranges::any_of(classes, has_main)) std::erase_if(classes, std::not_fn(has_main));
  if (classes.size() > 1) classes[1].at.fail("exactly one class must have a `main`, which runs");
  return outline_of(classes[0]);
}

}  // namespace tenure::java
