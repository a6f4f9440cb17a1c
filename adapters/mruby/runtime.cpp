#include "runtime.hpp"

#include <mruby/error.h>
#include <mruby/gc.h>

#include <string>
#include <utility>

namespace tenure::mruby {

Runtime::Runtime(const tenure_config& config, bool is_ample)
    : config_(config),
      is_ample_(is_ample),
      mrb_(mrb_open_core(reallocate, this)),
      class_(mrb_define_class(mrb_, "Tenured", mrb_->object_class)) {
  // The variables lie below the only frame, where a caller's would.
  constexpr mrb_int frame_registers = 16;
  mrb_stack_extend(mrb_, config.roots + frame_registers);
  for (std::uint32_t slot = 0; slot < config.roots; ++slot) variable(slot) = mrb_nil_value();
  mrb_->c->ci->stack += config.roots;
  mrb_gc_arena_restore(mrb_, 0);
  mrb_full_gc(mrb_);
  limit_bytes_ =
      usage_.footprint_bytes + config.eden_bytes + 2 * config.survivor_bytes + config.old_bytes;
}

void* Runtime::reallocate(mrb_state* /*mrb*/, void* block, std::size_t bytes, void* context) {
  Runtime& self = *static_cast<Runtime*>(context);
  const auto old = self.blocks_.find(reinterpret_cast<tenure_ref>(block));
  const std::size_t old_bytes = old != self.blocks_.end() ? old->second : 0;
  const std::size_t footprint = self.usage_.footprint_bytes - old_bytes + bytes;
  if (self.may_refuse_ && bytes > old_bytes) {
    const bool is_owed = self.must_finish_ && self.is_retrying_;
    self.is_retrying_ = !is_owed && (footprint > self.limit_bytes_ ||
                                     !self.config_.may_allocate(self.config_.host));
    self.has_refused_ |= self.is_retrying_;
    if (self.is_retrying_) return nullptr;
  }
  void* result = mrb_default_allocf(nullptr, block, bytes, nullptr);
  if (result == nullptr && bytes != 0) return nullptr;
  self.usage_.footprint_bytes = footprint;
  if (old != self.blocks_.end()) self.blocks_.erase(old);
  if (result != nullptr) self.blocks_.emplace(reinterpret_cast<tenure_ref>(result), bytes);
  return result;
}

mrb_sym Runtime::name(std::uint32_t number) {
  const bool may_refuse = std::exchange(may_refuse_, false);
  while (names_.size() <= number) {
    names_.push_back(mrb_intern_cstr(mrb_, ("@v" + std::to_string(names_.size())).c_str()));
  }
  may_refuse_ = may_refuse;
  return names_[number];
}

bool Runtime::attempt(const std::function<void()>& call) {
  const mrb_gc before = mrb_->gc;
  const auto body = [](mrb_state* /*mrb*/, void* function) {
    (*static_cast<std::function<void()>*>(function))();
    return mrb_nil_value();
  };
  mrb_bool raised = false;
  has_refused_ = must_finish_ = is_retrying_ = false;
  may_refuse_ = !is_ample_;
  const mrb_value error =
      mrb_protect_error(mrb_, body, const_cast<std::function<void()>*>(&call), &raised);
  may_refuse_ = false;
  mrb_gc_arena_restore(mrb_, before.arena_idx);
  if (raised && mrb_ptr(error) != mrb_->nomem_err) mrb_exc_raise(mrb_, error);  // which aborts

  // mruby keeps no count of its cycles, but each one swaps the two shades of white.
  const bool has_cycled =
      before.state != MRB_GC_STATE_ROOT || before.current_white_part != mrb_->gc.current_white_part;
  if (has_refused_ || (has_cycled && mrb_->gc.state == MRB_GC_STATE_ROOT)) {
    const bool is_minor = before.generational && !before.full && !has_refused_;
    ++(is_minor ? usage_.minor_collections : usage_.full_collections);
  }
  return !raised;
}

tenure_ref Runtime::adopt(mrb_value value) const {
  mrb_basic_ptr(value)->c = class_;
  return ref_of(value);
}

bool Runtime::is_ours(const RBasic& object) const {
  return object.c == class_ && object.tt != MRB_TT_FREE;
}

// While mruby marks, it calls every object dead that it has not reached yet.
bool Runtime::is_object(tenure_ref ref) const {
  auto block = blocks_.upper_bound(ref);
  if (block == blocks_.begin() || ref % alignof(RBasic) != 0) return false;
  --block;
  if (ref - block->first + sizeof(RBasic) > block->second) return false;
  auto* object = reinterpret_cast<RBasic*>(ref);
  return is_ours(*object) &&
         (mrb_->gc.state != MRB_GC_STATE_SWEEP || !mrb_object_dead_p(mrb_, object));
}

void Runtime::collect_fully() {
  mrb_full_gc(mrb_);
  ++usage_.full_collections;
  count_objects();
}

// Tenure reads the count only after a full collection that it has asked for.
void Runtime::count_objects() {
  const auto count = [](mrb_state* /*mrb*/, RBasic* object, void* context) {
    Runtime& self = *static_cast<Runtime*>(context);
    if (self.is_ours(*object)) ++self.usage_.objects;
    return MRB_EACH_OBJ_OK;
  };
  usage_.objects = 0;
  mrb_->gc.disabled = true;  // or the walk would collect once more
  mrb_objspace_each_objects(mrb_, count, this);
  mrb_->gc.disabled = false;
}

void Runtime::run_finalizers() {
  while (!freed_.empty()) {
    const std::uint64_t token = freed_.back();
    freed_.pop_back();
    config_.finalize(config_.host, token, 0);
  }
}

}  // namespace tenure::mruby
