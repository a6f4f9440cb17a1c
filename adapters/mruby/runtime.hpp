// One mruby interpreter: its memory, its variables, and the calls into it that may collect.
#pragma once

#include <mruby.h>

#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "tenure/subject.h"

namespace tenure::mruby {

inline mrb_value value_of(tenure_ref ref) {
  return ref == 0 ? mrb_nil_value() : mrb_obj_value(reinterpret_cast<void*>(ref));
}

inline tenure_ref ref_of(mrb_value value) {
  return mrb_nil_p(value) ? 0 : reinterpret_cast<tenure_ref>(mrb_ptr(value));
}

class Runtime {
 public:
  // With `is_ample`, mruby is never refused memory.
  Runtime(const tenure_config& config, bool is_ample);
  ~Runtime() { mrb_close(mrb_); }
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;

  mrb_state* mrb() const { return mrb_; }

  // A register of the interpreter. Like any local variable, it is written with no barrier.
  mrb_value& variable(std::uint32_t slot) const { return mrb_->c->stbase[slot]; }

  // The name of the instance variable, or of the global, with this number.
  mrb_sym name(std::uint32_t number);

  // Runs `call`. Only here may memory be refused, on which mruby collects, tries again and raises.
  // It raises by longjmp, so `call` may own nothing. The call's operands stay out of the arena,
  // where they would be marked whether or not the program's own roots are.
  bool attempt(const std::function<void()>& call);
  // From inside `call`: what follows cannot be undone. It may still be refused memory, and so
  // collect, but then gets it when it asks again.
  void commit() { must_finish_ = true; }

  // The program's objects are told from mruby's own, and from ours, by their class.
  tenure_ref adopt(mrb_value value) const;
  bool is_object(tenure_ref ref) const;

  void collect_fully();
  const tenure_usage& usage() const { return usage_; }

  // mruby frees a Data object from inside the sweep, where no other call may be made.
  void note_freed(std::uint64_t token) { freed_.push_back(token); }
  void run_finalizers();

 private:
  static void* reallocate(mrb_state* mrb, void* block, std::size_t bytes, void* context);
  bool is_ours(const RBasic& object) const;
  void count_objects();

  const tenure_config& config_;
  bool is_ample_;
  std::map<tenure_ref, std::size_t> blocks_;  // the bytes of each that mruby holds
  tenure_usage usage_{};
  std::size_t limit_bytes_ = 0;
  bool may_refuse_ = false;
  bool has_refused_ = false;
  bool must_finish_ = false;
  bool is_retrying_ = false;
  std::vector<std::uint64_t> freed_;
  std::vector<mrb_sym> names_;
  mrb_state* mrb_;
  RClass* class_;
};

}  // namespace tenure::mruby
