// Each statement as the driver's lines for it.
#include <fmt/format.h>

#include "writer.hpp"

namespace tenure::driver {
namespace {

Code counter_at(std::size_t depth) { return fmt::format("round{}", depth); }

Code number(std::uint64_t value) { return std::to_string(value); }

}  // namespace

Code Writer::statements(const Rehearsal& rehearsal, const Violation& violation) {
  struct Block {
    std::uint64_t rounds;
    Code code{};
  };
  rule_ = violation.rule;
  std::vector<Block> blocks{{1}};
  for (std::size_t at = 0; at < scenario_.statements.size(); ++at) {
    const Statement& statement = scenario_.statements[at];
    met_ = &rehearsal[at];
    depth_ = blocks.size() - 1;
    Code code;
    if (statement.op == Op::repeat) {
      blocks.push_back({statement.amount});
    } else if (statement.op == Op::end) {
      code = repeat(counter_at(depth_), blocks.back().rounds, blocks.back().code);
      blocks.pop_back();
    } else if (met_->most_runs != 0) {
      code = guarded(statement);
    }
    Code& block = blocks.back().code;
    block += (block.empty() || code.empty() ? "" : "\n") + code;
  }
  return blocks[0].code;
}

// On its thread, and only if it can run.
Code Writer::guarded(const Statement& statement) {
  Code code = effect(statement);
  const Form& form = form_of(statement.op);
  const bool needs_source = form.has(Operand::source) && statement.op != Op::get_weak_root;
  if (met_->was_skipped && needs_source) code = unless_null(value(statement.source), code);
  if (met_->was_skipped && form.has(Operand::holder) && !adds_finalizer(statement.op))
    code = unless_null(value(statement.target), code);

  const Word thread = *met_->threads.begin();
  if (thread == no_word || code.empty()) return code;
  Code work;
  code = with_function("work", code, work);
  return joined({code, call("thread", {{'w', work}}, name_of(thread))});
}

Code Writer::effect(const Statement& statement) {
  const Variable source = statement.source;
  const Variable target = statement.target;
  const auto word = [&] { return std::string(name_of(statement.word)); };
  const auto read_of = [&](std::string_view kind) {
    return set(target, language_.body(kind, {{'o', value(source)},
                                             {'i', index(statement, statement.source_index)}}));
  };
  const auto write = [&](std::string_view kind, const Code& key, const Code& it,
                         std::string_view way = "") {
    const Code place = index(statement, statement.target_index);
    return call(kind, {{'o', value(target)}, {'i', place}, {'k', key}, {'v', it}}, way);
  };
  switch (statement.op) {
    case Op::allocate: {
      if (target == no_variable) return language_.syntax("discard", {{"v", make(statement)}});
      const Code made = set(target, make(statement));
      return joined({made, statement.shape.bytes != 0 ? fill(read(name(target))) : ""});
    }
    case Op::assign: {
      if (statement.word == no_word) return set(target, value(source));
      // The source may be the target, so the object passes through the plain variable.
      const Code token = language_.body("root", {{'v', read(name(target))}}, word());
      const Code registration =
          joined({assign(name(target, word() + "_root"), token), assign(name(target), null())});
      const Held held = source != no_variable ? met_->variables.at(source) : Held{};
      return joined({set(target, value(source)), !held.object ? ""
                                                 : held.null
                                                     ? unless_null(read(name(target)), registration)
                                                     : registration});
    }
    case Op::load:
      return read_of("load");
    case Op::store:
      return statement.word == no_word ? write("store", "", value(source))
                                       : write("way", "", value(source), word());
    case Op::copy:
      return copy(statement);
    case Op::hash:
      return if_objects(
          {source},
          language_.syntax("discard", {{"v", language_.body("hash", {{'o', value(source)}})}}), "");
    case Op::resize:
      return joined({call("resize", {{'o', value(source)}, {'n', number(statement.amount)}}),
                     fill(value(source))});
    case Op::act_on:
      return call("action", {{'o', value(source)}}, word());
    case Op::set_weak_root: {
      const Code weak = name(target, "weak");
      return if_objects({source}, assign(weak, language_.body("weak_root", {{'v', value(source)}})),
                        assign(weak, null()));
    }
    case Op::get_weak_root: {
      const Code weak = read(name(source, "weak"));
      const Code object = language_.body("weak_read", {{'o', weak}});
      if (!met_->weak_root.null) return set(target, object);
      return joined({set(target, null()), met_->weak_root.object
                                              ? unless_null(weak, assign(name(target), object))
                                              : ""});
    }
    case Op::store_weak: {
      const Code full = write("store_weak", value(statement.key), value(source));
      const Code empty = write("store_weak", null(), null());
      return statement.key == no_variable ? full : if_objects({source, statement.key}, full, empty);
    }
    case Op::load_weak:
      return read_of("load_weak");
    case Op::load_weak_key:
      return read_of("load_key");
    case TENURE_ANY_FINALIZE:
      return finalize(statement);
    case Op::press:
      return repeat(counter_at(depth_ + 1), statement.amount,
                    language_.syntax("discard", {{"v", make(statement)}}));
    case Op::gc_minor:
    case Op::gc_full:
    case Op::gc_step:
    case Op::gc_after:
    case Op::set_knob:
    case Op::act:
      return steering(statement);
    case Op::rewrite:  // these are about Tenure's own looks
    case Op::look_off:
    case Op::look_on:
    case Op::pace_off:
    case Op::switch_thread:  // the rehearsal has seen to this
    case Op::lock:           // and no driver has these
    case Op::unlock:
    case Op::pin:
    case Op::unpin:
    case Op::refuse:
    case TENURE_NO_STEP:
      break;
  }
  return "";
}

// The statements that a finalizer can run too. They have no variable.
Code Writer::steering(const Statement& statement) const {
  const Op op = statement.op;
  const Language::Operands amount{{'n', number(statement.amount)}};
  if (op == Op::allocate) return language_.syntax("discard", {{"v", make(statement)}});
  if (op == Op::gc_minor || op == Op::gc_full) return call(op == Op::gc_full ? "full" : "minor");
  if (op == Op::gc_step || op == Op::gc_after)
    return call(op == Op::gc_step ? "step" : "after", amount);
  if (op == Op::act) return call("action", {}, name_of(statement.word));
  if (op != Op::set_knob) return "";
  const std::string setting = statement.setting != no_word ? std::string(name_of(statement.setting))
                                                           : number(statement.amount);
  for (const Declaration* knob : language_.declarations().all("knob")) {
    if (knob->name != name_of(statement.word) || !(is_range(*knob) || knob->words[0] == setting))
      continue;
    return language_.syntax(
        "statement",
        {{"v", language_.body(*knob, is_range(*knob) ? amount : Language::Operands{})}});
  }
  throw Unusable(fmt::format("it does not declare `knob {} {}`", name_of(statement.word), setting));
}

Code Writer::value(Variable variable) {
  if (variable == no_variable) return null();
  return value(variable, *met_->variables.at(variable).root_kinds.begin());
}

Code Writer::set(Variable variable, const Code& value) {
  Code code = assign(name(variable), value);
  const Word root_kind = *met_->variables.at(variable).root_kinds.begin();
  if (root_kind == no_word) return code;
  const std::string kind(name_of(root_kind));
  const Code token = name(variable, kind + "_root");
  return joined({code, call("unroot", {{'o', read(token)}}, kind), assign(token, null())});
}

Code Writer::make(const Statement& statement) const {
  const Shape shape = statement.shape;
  const bool is_bytes = shape.kind == Kind::byte_array;
  Language::Operands operands{{'n', number(is_bytes ? shape.bytes : shape.refs)}};
  if (shape.kind == Kind::instance) operands['b'] = number(shape.bytes);
  if (statement.word == no_word || statement.op != Op::allocate) {
    return language_.body("new", operands,
                          is_bytes                       ? "bytes"
                          : shape.kind == Kind::instance ? "instance"
                                                         : "refs");
  }
  const Declaration& type = *language_.declarations().find("type", name_of(statement.word));
  if (!type.option("weak").empty())
    operands['j'] = number(statement.weakness != Weakness::none ? statement.amount : 0);
  return language_.body(type, operands);
}

Code Writer::index(const Statement& statement, std::uint32_t first) const {
  if (statement.stride == 0) return number(first);
  return enclosed(fmt::format("{}{}{}", first != 0 ? number(first) + " + " : "",
                              statement.stride != 1 ? number(statement.stride) + " * " : "",
                              counter_at(depth_)));
}

// `then` takes the place of what `otherwise` has done.
Code Writer::if_objects(std::initializer_list<Variable> variables, const Code& then,
                        const Code& otherwise) {
  Code code = then;
  for (const Variable each : variables) {
    if (each == no_variable || !met_->variables.at(each).object) return otherwise;
    if (met_->variables.at(each).null) code = unless_null(value(each), code);
  }
  return code == then ? code : joined({otherwise, code});
}

Code Writer::copy(const Statement& statement) {
  const Code source = value(statement.source);
  const Code target = value(statement.target);
  if (language_.declarations().find("copy") != nullptr) {
    return call("copy", {{'o', target},
                         {'i', number(statement.target_index)},
                         {'v', source},
                         {'j', number(statement.source_index)},
                         {'n', number(statement.amount)}});
  }
  const Code counter = counter_at(depth_ + 1);
  const auto place = [&](std::uint32_t first) {
    return statement.target_index > statement.source_index
               ? fmt::format("({} - {})", first + statement.amount - 1, counter)
               : fmt::format("({} + {})", first, counter);
  };
  const Code loaded = language_.body("load", {{'o', source}, {'i', place(statement.source_index)}});
  return repeat(
      counter, statement.amount,
      call("store",
           {{'o', target}, {'i', place(statement.target_index)}, {'v', enclosed(loaded)}}));
}

// Defines a function, and gives its name to `function`.
Code Writer::with_function(std::string_view syntax, const Code& body, Code& function) {
  function = fmt::format("{}{}", syntax, ++functions_);
  std::vector<Code> used = mentioned_;
  std::erase_if(used, [&](const Code& each) { return !mentions(body, each); });
  const Code all = used.empty() ? function : fmt::to_string(fmt::join(used, ", "));
  return language_.syntax(syntax, {{"f", function}, {"all", all}, {"body", body}});
}

Code Writer::finalize(const Statement& statement) {
  Code deed = steering(deed_of(statement));
  if (statement.op == Op::finalize_and_assign) deed = assign(name(statement.target), read("it"));
  if (statement.op == Op::finalize_and_store) {
    const Code holder = value(statement.target);
    const Code place = number(statement.target_index);
    deed = unless_null(holder, call("store", {{'o', holder}, {'i', place}, {'v', read("it")}}));
  }
  // A flag can speak for one object only.
  if (met_->had_culprit && met_->most_runs == 1 &&
      (rule_ == Rule::finalized_when_dead || rule_ == Rule::finalizer_runs)) {
    deed = joined({assign(mention(finalizer_flag), language_.syntax("true")), deed});
  }
  Code function;
  const Code definition = with_function("finalizer", deed, function);
  return joined({definition, call("finalize", {{'o', value(statement.source)}, {'f', function}})});
}

Code Writer::fill(const Code& object) const {
  if (!met_->had_culprit || rule_ != Rule::payload_intact) return "";
  return call("fill", {{'o', object}, {'n', number(telling_byte)}});
}

}  // namespace tenure::driver
