/* A collector that frees nothing until it closes. The words of its argument, or of $FICKLE, each
 * give it a bug that is hard to confirm, or to tell from another. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include "tenure/subject.h"

typedef struct object {
  struct object* next;
  tenure_shape shape;
  tenure_ref refs[];
} object;

static const char* quirks;
static const tenure_config* config;
static tenure_ref* roots;
static object* objects;
static unsigned heaps, stores_ever, allocations;
static bool was_hashed, is_poisoned, has_finalizer;
static uint64_t token;

static bool has(const char* quirk) { return strstr(quirks, quirk) != NULL; }

static void* open_heap(const tenure_config* given) {
  config = given;
  ++heaps;
  allocations = 0;
  is_poisoned = was_hashed;
  has_finalizer = false;
  return roots = calloc(given->roots + 1, sizeof *roots);
}

static void close_heap(void* heap) {
  for (object* next = NULL; objects != NULL; objects = next) {
    next = objects->next;
    free(objects);
  }
  free(heap);
}

/* NOLINTBEGIN(misc-unused-parameters) */
static tenure_ref allocate(void* heap, tenure_shape shape) {
  if (has("second-object") && ++allocations == 2) abort();
  if (has("many-objects") && ++allocations == 5000) abort();
  if (shape.bytes > 1U << 16) return 0;
  object* made = calloc(1, sizeof *made + shape.refs * sizeof(tenure_ref) + shape.bytes);
  *made = (object){objects, shape};
  return (tenure_ref)(objects = made);
}

static bool one_time_in(unsigned times) {
  unsigned drawn = 0;
  return getrandom(&drawn, sizeof drawn, 0) > 0 && drawn % times == 0;
}

static void store(void* heap, tenure_ref holder, uint32_t index, tenure_ref value) {
  object* it = (object*)holder;
  if (has("by-chance") && one_time_in(300)) abort();
  if (has("by-count") && ++stores_ever == 30) abort();
  if (has("first-heap") && heaps == 1) abort();
  if (has("poisoned") && is_poisoned) abort();
  if (has("contract") && has_finalizer) config->finalize(config->host, token, holder);
  if (has("prints")) {
    for (int line = 1; line <= 50; ++line) fprintf(stderr, "line %d\n", line);
    abort();
  }
  if (has("slot-6") && index == 6 && it->shape.refs == 7) return;
  if (has("far-slots") && index > 4000) return;
  it->refs[index] = value;
}

static tenure_ref get_root(void* heap, uint32_t slot) { return roots[slot]; }
static void set_root(void* heap, uint32_t slot, tenure_ref value) { roots[slot] = value; }
static tenure_ref load(void* heap, tenure_ref holder, uint32_t index) {
  return ((object*)holder)->refs[index];
}
static void* payload(void* heap, tenure_ref it) {
  return ((object*)it)->refs + ((object*)it)->shape.refs;
}

static void collect(void* heap, tenure_collection kind) {
  if (!has("loses")) return;
  /* The second collection trips over what the first has done. */
  if (roots[0] == 1) abort();
  if (roots[0] != 0) roots[0] = 1;
}
static bool is_not_lost(void* heap, tenure_ref it) { return it != 1; }

static uint32_t identity_hash(void* heap, tenure_ref it) {
  was_hashed = true;
  return 7;
}

static bool add_finalizer(void* heap, tenure_ref it, uint64_t its_token) {
  token = its_token;
  return has_finalizer = true;
}
/* NOLINTEND(misc-unused-parameters) */

const tenure_subject* tenure_describe(const char* argument) {
  static tenure_subject subject = {TENURE_SUBJECT_VERSION,
                                   "fickle",
                                   .open = open_heap,
                                   .close = close_heap,
                                   .allocate = allocate,
                                   .get_root = get_root,
                                   .set_root = set_root,
                                   .load = load,
                                   .store = store,
                                   .payload = payload,
                                   .collect = collect,
                                   .is_object = is_not_lost,
                                   .identity_hash = identity_hash};
  quirks = getenv("FICKLE") != NULL ? getenv("FICKLE") : argument;
  if (has("contract")) subject.add_finalizer = add_finalizer;
  return &subject;
}
