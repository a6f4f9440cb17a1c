#include "tenure/java/export/methods.hpp"

#include <fmt/format.h>

#include <utility>

#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure::java {
namespace {

// A method holds 64K of bytecode, and no line here makes more than 40 bytes.
constexpr std::size_t lines_per_method = 500;

using Lines = std::vector<std::string>;

Lines block(const std::string& head, Lines body) {
  for (std::string& line : body) line.insert(0, "  ");
  body.insert(body.begin(), head + " {");
  body.emplace_back("}");
  return body;
}

class Writer {
 public:
  Writer(const Scenario& scenario, Names& names) : scenario_(scenario), names_(names) {}

  void write(const Statement& statement, const Forecast& forecast) {
    const std::string source = names_.variable(statement.source);
    const std::string target = names_.variable(statement.target);
    switch (statement.op) {
      case Op::allocate:
        return allocate(statement, forecast);
      case Op::assign:
        return add({fmt::format("{} = {};", target, source)});
      case Op::load:
      case Op::store:
        return access(statement, forecast.holders);
      case Op::copy:
        return add({fmt::format(
            "System.arraycopy({}, {}, {}, {}, {});", source, names_.number(statement.source_index),
            target, names_.number(statement.target_index), names_.number(statement.amount))});
      case Op::hash:
        return add({fmt::format("System.identityHashCode({});", source)});
      case Op::gc_full:
        return add({"System.gc();"});
      case Op::lock:
        return open(forecast.locks_null
                        ? fmt::format("synchronized ({0} != null ? {0} : Object.class)", source)
                        : fmt::format("synchronized ({})", source));
      case Op::unlock:
        // A frame keeps the object of a `synchronized` block alive until its method returns.
        return add({define(names_.new_method("locked"), close())});
      case Op::repeat:
        return open(fmt::format("for (long round{0} = 0; round{0} < {1}; round{0}++)", open_.size(),
                                names_.number(statement.amount)));
      case Op::end:
        return add(close());
      case TENURE_RUNTIME_STEP:  // the survey has refused these
      case Op::set_weak_root:
      case Op::get_weak_root:
      case Op::rewrite:
      case Op::gc_minor:
      case Op::expect_space:
      case Op::expect_age:
      case Op::expect_minor:
      case Op::expect_full:
      case Op::expect_threshold:
      case Op::expect_used:
        return add({"// " + comment_text(format_statement(scenario_, statement))});
    }
  }

  std::string finish(const Classes& classes) && {
    const std::string others = std::exchange(methods_, {});
    define("scenario()", std::exchange(open_.back().body, {}));
    add({"drop(new Object[] {System.class, OutOfMemoryError.class, Runtime.class});"});
    for (const auto& [name, shape] : classes) add({fmt::format("drop(new {}());", name)});
    define("loadClasses()", std::move(open_.back().body));
    return methods_ + others;
  }

 private:
  void allocate(const Statement& statement, const Forecast& forecast) {
    const Shape shape = statement.shape;
    std::string type = names_.type(shape);
    const std::string made =
        shape.kind == Kind::instance
            ? type + "()"
            : type.insert(type.size() - 1, names_.number(shape.refs + shape.bytes));
    std::string line = statement.target == no_variable
                           ? fmt::format("drop(new {});", made)
                           : fmt::format("{} = new {};", names_.variable(statement.target), made);
    if (forecast.may_run_out_of_memory) {
      line = fmt::format("try {{ {} }} catch (OutOfMemoryError error) {{ outOfMemory++; }}", line);
    }
    if (forecast.minor_collections + forecast.full_collections != 0) {
      line += "  // " + describe_collections(forecast);
    }
    add({line});
  }

  // In a loop, one statement may meet objects of several classes. If it never runs it meets none.
  void access(const Statement& statement, std::vector<Shape> holders) {
    if (holders.empty()) holders.push_back({Kind::ref_array});
    const bool loads = statement.op == Op::load;
    const Variable holder = loads ? statement.source : statement.target;
    Lines lines;
    for (const Shape shape : holders) {
      std::string line = lines.empty() ? "" : "else ";
      if (shape != holders.back()) {
        line += fmt::format("if ({} instanceof {}) ", names_.variable(holder), names_.type(shape));
      }
      line += fmt::format("{} = {};",
                          loads ? names_.variable(statement.target)
                                : names_.element(holder, shape, statement.target_index),
                          loads ? names_.element(holder, shape, statement.source_index)
                                : names_.variable(statement.source));
      lines.push_back(line);
    }
    add(lines);
  }

  void open(std::string head) { open_.push_back({std::move(head)}); }

  Lines close() {
    Lines lines = block(open_.back().head, std::move(open_.back().body));
    open_.pop_back();
    return lines;
  }

  void add(const Lines& lines) {
    Lines& body = open_.back().body;
    body.insert(body.end(), lines.begin(), lines.end());
    if (body.size() > lines_per_method) body = {define(names_.new_method("part"), body)};
  }

  // Returns the call.
  std::string define(const std::string& method, Lines body) {
    methods_ += '\n';
    for (const std::string& line : block("static void " + method, std::move(body))) {
      methods_ += "  " + line + '\n';
    }
    return method + ';';
  }

  struct Block {
    std::string head;
    Lines body;
  };

  const Scenario& scenario_;
  Names& names_;
  std::vector<Block> open_{1};
  std::string methods_;
};

}  // namespace

std::string describe_collections(const Forecast& forecast) {
  const std::uint64_t minor = forecast.minor_collections;
  const std::uint64_t full = forecast.full_collections;
  if (minor + full == 0) return "no collection";
  const char* noun = minor + full == 1 ? "collection" : "collections";
  if (minor != 0 && full != 0) return fmt::format("{} minor and {} full {}", minor, full, noun);
  return fmt::format("{} {} {}", minor + full, full == 0 ? "minor" : "full", noun);
}

std::string write_methods(const Scenario& scenario, const Survey& survey, const Classes& classes,
                          Names& names) {
  Writer writer(scenario, names);
  for (std::size_t i = 0; i < scenario.statements.size(); ++i) {
    writer.write(scenario.statements[i], survey.forecasts[i]);
  }
  return std::move(writer).finish(classes);
}

}  // namespace tenure::java
