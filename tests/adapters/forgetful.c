/* Breaks the subject whose path is the argument, by a mistake that embedders make: the first
 * variable is kept where the collector does not look. */
#include <dlfcn.h>
#include <tenure/subject.h>

static const tenure_subject* real;
static tenure_ref hidden;

static void* open_heap(const tenure_config* config) {
  hidden = 0;
  return real->open(config);
}

static tenure_ref get_root(void* heap, uint32_t slot) {
  return slot == 0 ? hidden : real->get_root(heap, slot);
}

static void set_root(void* heap, uint32_t slot, tenure_ref value) {
  if (slot == 0) {
    hidden = value;
  } else {
    real->set_root(heap, slot, value);
  }
}

const tenure_subject* tenure_describe(const char* argument) {
  static tenure_subject subject;
  void* describe = dlsym(dlopen(argument, RTLD_NOW), "tenure_describe");
  real = ((const tenure_subject* (*)(const char*))describe)("");
  subject = *real;
  subject.open = open_heap;
  subject.get_root = get_root;
  subject.set_root = set_root;
  return &subject;
}
