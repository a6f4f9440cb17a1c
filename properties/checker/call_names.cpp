#include "tenure/properties/checker/call_names.hpp"

namespace tenure {
namespace {

const tenure_subject* named_subject = nullptr;
const char* call_name = "a function";

template <auto Member, class Result, class... Arguments>
void name_call(Result (*&function)(Arguments...), const char* name) {
  static const char* const its_name = name;
  if (function == nullptr) return;
  function = [](Arguments... arguments) {
    call_name = its_name;
    return (named_subject->*Member)(arguments...);
  };
}

}  // namespace

CallNames::CallNames(tenure_subject& subject) : original_(subject) {
  named_subject = &original_;
#define TENURE_NAME(member) name_call<&tenure_subject::member>(subject.member, #member "()")
  TENURE_NAME(get_root), TENURE_NAME(set_root), TENURE_NAME(load), TENURE_NAME(store),
      TENURE_NAME(payload), TENURE_NAME(is_object), TENURE_NAME(same), TENURE_NAME(release),
      TENURE_NAME(load_all), TENURE_NAME(copy), TENURE_NAME(identity_hash), TENURE_NAME(lock),
      TENURE_NAME(unlock), TENURE_NAME(is_locked), TENURE_NAME(usage), TENURE_NAME(locate),
      TENURE_NAME(snapshot), TENURE_NAME(remembers), TENURE_NAME(read_root),
      TENURE_NAME(remove_root), TENURE_NAME(pin), TENURE_NAME(unpin), TENURE_NAME(set_weak_root),
      TENURE_NAME(get_weak_root), TENURE_NAME(load_weak), TENURE_NAME(verify),
      TENURE_NAME(begin_walk), TENURE_NAME(measure);
#undef TENURE_NAME
}

CallNames::~CallNames() { call_name = "a function"; }

const char* current_call() { return call_name; }

}  // namespace tenure
