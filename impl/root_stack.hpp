// A ready-made Host for programs written in C++: the roots are scoped local variables.
#pragma once

#include "tenure/impl/host.hpp"

namespace tenure::impl {

class Root;

class RootStack : public Host {
 public:
  void visit_roots(RootVisitor& visitor) final;

 private:
  friend Root;
  Root* newest_ = nullptr;
};

// Keeps an object alive and follows its moves. Roots end in the reverse order of their making, as
// local variables and members do.
class Root {
 public:
  Root(RootStack& stack, Ref object) : stack_(stack), older_(stack.newest_), object_(object) {
    stack.newest_ = this;
  }
  ~Root() { stack_.newest_ = older_; }
  Root(const Root&) = delete;
  Root& operator=(const Root&) = delete;

  Ref get() const { return object_; }
  void set(Ref object) { object_ = object; }

 private:
  friend RootStack;
  RootStack& stack_;
  Root* older_;
  Ref object_;
};

inline void RootStack::visit_roots(RootVisitor& visitor) {
  for (Root* root = newest_; root != nullptr; root = root->older_) {
    visitor.visit({&root->object_, &root->object_ + 1});
  }
}

}  // namespace tenure::impl
