// The one adapter that speaks to every driver.
#include <cstring>

#include "heap.hpp"

namespace tenure::driver {
namespace {

struct Driver {
  explicit Driver(const Launcher& launcher)
      : channel(launcher), description(channel.declarations()) {}

  Channel channel;
  Description description;
};

// It lasts as long as the process, whose end the driver notices.
Driver* the_driver = nullptr;

// A member of Heap as the function of subject.h.
template <auto Member, class Result, class... Rest>
void supply(Result (*&function)(void*, Rest...), bool is_declared = true) {
  if (!is_declared) return;
  function = [](void* heap, Rest... rest) -> Result {
    return (static_cast<Heap*>(heap)->*Member)(rest...);
  };
}

void add_functions(tenure_subject& subject, const Declarations& declarations) {
  subject.open = [](const tenure_config* config) -> void* {
    return new Heap(the_driver->channel, the_driver->description, *config);
  };
  subject.close = [](void* heap) {
    delete static_cast<Heap*>(heap);
    the_driver->channel.next_case();
  };
  const auto has = [&](std::string_view kind) { return !declarations.all(kind).empty(); };
  supply<&Heap::allocate>(subject.allocate);
  supply<&Heap::allocate_garbage>(subject.allocate_garbage);
  supply<&Heap::get_root>(subject.get_root);
  supply<&Heap::set_root>(subject.set_root);
  supply<&Heap::load>(subject.load);
  supply<&Heap::load_all>(subject.load_all);
  supply<&Heap::store>(subject.store);
  supply<&Heap::payload>(subject.payload);
  supply<&Heap::collect>(subject.collect);
  supply<&Heap::release>(subject.release);
  supply<&Heap::begin_walk>(subject.begin_walk);
  supply<&Heap::measure>(subject.measure);
  supply<&Heap::copy>(subject.copy, has("copy"));
  supply<&Heap::identity_hash>(subject.identity_hash, has("hash"));
  supply<&Heap::usage>(subject.usage, has("usage"));
  supply<&Heap::step>(subject.step, has("step"));
  supply<&Heap::collect_after>(subject.collect_after, has("after"));
  supply<&Heap::allocate_as>(subject.allocate_as, has("type"));
  supply<&Heap::store_by>(subject.store_by, has("way"));
  supply<&Heap::add_root>(subject.add_root, has("root"));
  supply<&Heap::read_root>(subject.read_root, has("root"));
  supply<&Heap::remove_root>(subject.remove_root, has("root"));
  supply<&Heap::set_knob>(subject.set_knob, has("knob"));
  supply<&Heap::resize>(subject.resize, has("resize"));
  supply<&Heap::set_weak_root>(subject.set_weak_root, has("weak_root"));
  supply<&Heap::get_weak_root>(subject.get_weak_root, has("weak_root"));
  supply<&Heap::store_weak>(subject.store_weak, has("store_weak"));
  supply<&Heap::load_weak>(subject.load_weak, has("store_weak"));
  supply<&Heap::add_finalizer>(subject.add_finalizer, has("finalize"));
  supply<&Heap::act>(subject.act, has("action"));
  supply<&Heap::verify>(subject.verify, has("verify"));
  supply<&Heap::run_on>(subject.run_on, has("thread"));
}

}  // namespace
}  // namespace tenure::driver

const tenure_subject* tenure_describe(const char* argument) {
  using namespace tenure::driver;
  static tenure_subject subject;
  static std::string name;
  static std::string trouble;
  name = std::filesystem::path(std::string(argument, std::strcspn(argument, "\n"))).stem();
  try {
    the_driver = new Driver(Launcher(argument));
    subject = the_driver->description.subject;
    add_functions(subject, the_driver->channel.declarations());
  } catch (const Unusable& error) {
    trouble = error.what();
    subject = {.version = TENURE_SUBJECT_VERSION, .unavailable = trouble.c_str()};
  }
  subject.name = name.c_str();
  return &subject;
}
