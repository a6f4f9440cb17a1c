/* Correct collectors unlike the built-in heap, over objects from malloc, and ways to break them or
 * their declaration. The argument holds words, as in `counting+leaky`:
 *
 *   sweeping   marks and sweeps, and declares only safety
 *   counting   counts references, with a tracing collector for cycles
 *   handles    gives out a new handle for each reference, and takes them back at release()
 *   nursery    claims a policy: a fixed Eden, no survivor spaces, 16-byte alignment
 *   small      refuses any object above 2K
 *   cramped    has a fixed capacity, whatever the scenario asks for, and may keep it `secret`
 *   patient    has no capacity, and collects after each 200M, or at a trigger that is `doubling`
 *
 * With `mute` or `modest`, footprint_bytes stays at 0 or at 4K. With `hoarding` it never falls. */
#include <stdlib.h>
#include <string.h>
#include <tenure/subject.h>

/* NOLINTBEGIN(misc-unused-parameters): the one heap is static */

enum { header_bytes = 16, nursery_bytes = 8192, cramped_bytes = 32768, most_handles = 1 << 22 };

typedef struct object {
  struct object *next, *next_to_scan;
  tenure_shape shape;
  uint64_t address;
  size_t count, registrations;
  bool marked, old, freed;
  struct object* refs[];
} object;

static const char* words;
static struct { bool counting, handles, nursery, leaky, patient, mute, modest, hoarding; } is;
static bool has(const char* word) { return strstr(words, word) != NULL; }

static struct {
  const tenure_config* config;
  object** roots;
  object* objects;
  uint64_t capacity, trigger, used, most_used, eden_used, allocated, minors, fulls;
  size_t handle_count, unfreed;
} heap;
static object* handles[most_handles];

static object* object_of(tenure_ref ref) { return is.handles ? handles[ref] : (object*)ref; }
static tenure_ref ref_of(object* target) {
  if (!is.handles || target == NULL) return (tenure_ref)target;
  handles[++heap.handle_count] = target;
  return heap.handle_count;
}
static uint64_t size_of(tenure_shape shape) {
  return (header_bytes + 8 * (uint64_t)shape.refs + shape.bytes + 15) / 16 * 16;
}

static void note_freed(object* dead) {
  dead->freed = true;
  heap.used -= size_of(dead->shape);
  --heap.unfreed;
}

static void push(object** stack, object* target) {
  target->next_to_scan = *stack;
  *stack = target;
}
static object* pop(object** stack) {
  object* top = *stack;
  if (top != NULL) *stack = top->next_to_scan;
  return top;
}

static void mark(object** stack, object* target) {
  if (target == NULL || target->marked) return;
  target->marked = true;
  push(stack, target);
}

static void collect(void* unused, tenure_collection kind) {
  object* stack = NULL;
  const uint32_t roots = heap.config->roots - (has("rootless") && heap.config->roots != 0);
  for (uint32_t i = 0; i < roots; ++i) mark(&stack, heap.roots[i]);
  for (object* each = heap.objects; each != NULL; each = each->next) {
    const bool cyclic = each->shape.refs != 0 && each->refs[0] == each;
    if (is.leaky || each->registrations != 0 || (kind == TENURE_MINOR && each->old) ||
        (cyclic && has("keeps-cycles"))) {
      mark(&stack, each);
    }
  }
  for (object* each; (each = pop(&stack)) != NULL;) {
    for (uint32_t i = 0; i < each->shape.refs; ++i) mark(&stack, each->refs[i]);
  }
  for (object* each = heap.objects; each != NULL; each = each->next) {
    for (uint32_t i = 0; !each->marked && i < each->shape.refs; ++i) {
      if (each->refs[i] != NULL) --each->refs[i]->count;
    }
  }
  for (object** link = &heap.objects; *link != NULL;) {
    object* each = *link;
    if (each->marked) {
      each->marked = false;
      each->old = true;
      link = &each->next;
    } else {
      *link = each->next;
      if (!each->freed) note_freed(each);
      free(each);
    }
  }
  heap.eden_used = 0;
  ++*(kind == TENURE_MINOR ? &heap.minors : &heap.fulls);
  if (is.nursery) heap.config->collected(heap.config->host, kind);
}

/* An object whose count drops to 0 is wiped at once. Its memory goes at the next collection. */
static void assign(object** slot, object* value) {
  object* stack = NULL;
  if (value != NULL) ++value->count;
  if (*slot != NULL && --(*slot)->count == 0 && is.counting) push(&stack, *slot);
  *slot = value;
  for (object* each; (each = pop(&stack)) != NULL;) {
    for (uint32_t i = 0; i < each->shape.refs; ++i) {
      if (each->refs[i] != NULL && --each->refs[i]->count == 0) push(&stack, each->refs[i]);
    }
    memset(each->refs, 0, 8 * (size_t)each->shape.refs + each->shape.bytes);
    note_freed(each);
  }
}

static void* open_heap(const tenure_config* config) {
  memset(&heap, 0, sizeof heap);
  heap.config = config;
  heap.roots = calloc(config->roots + 1, sizeof(object*));
  heap.capacity = has("cramped") ? cramped_bytes : config->old_bytes;
  if (is.patient) heap.capacity = UINT64_MAX;
  heap.trigger = !is.patient ? heap.capacity : has("doubling") ? 1 << 20 : 200 << 20;
  return &heap;
}

static void close_heap(void* unused) {
  for (object* each; (each = heap.objects) != NULL; free(each)) heap.objects = each->next;
  free(heap.roots);
}

static tenure_ref allocate(void* unused, tenure_shape shape) {
  const uint64_t size = size_of(shape);
  if ((size > 2048 && has("small")) || has("refuses")) return 0;
  const bool young = is.nursery && size <= nursery_bytes;
  const uint64_t room = nursery_bytes - heap.eden_used;
  if (young && (size > room || (size == room && has("early")))) collect(NULL, TENURE_MINOR);
  if (!young && heap.used + size > heap.trigger) {
    collect(NULL, TENURE_FULL);
    if (has("doubling")) heap.trigger *= 2;
  }
  if (!young && heap.used + size > heap.capacity) return 0;
  object* fresh = calloc(1, sizeof(object) + size);
  *fresh = (object){heap.objects, .shape = shape, .address = heap.allocated, .old = !young};
  heap.objects = fresh;
  ++heap.unfreed;
  heap.allocated += size;
  heap.used += size;
  if (heap.used > heap.most_used) heap.most_used = heap.used;
  heap.eden_used += young ? size : 0;
  return ref_of(fresh);
}

static tenure_ref get_root(void* unused, uint32_t slot) { return ref_of(heap.roots[slot]); }
static void set_root(void* unused, uint32_t slot, tenure_ref value) {
  if (has("drops-first")) assign(&heap.roots[slot], NULL);
  assign(&heap.roots[slot], object_of(value));
}
static tenure_ref load(void* unused, tenure_ref holder, uint32_t index) {
  return ref_of(object_of(holder)->refs[index]);
}
static void store(void* unused, tenure_ref holder, uint32_t index, tenure_ref value) {
  assign(&object_of(holder)->refs[index], object_of(value));
}
static void* payload(void* unused, tenure_ref ref) {
  return object_of(ref)->refs + object_of(ref)->shape.refs;
}

/* A registration is a count, as in an extension of such a runtime. */
static uintptr_t add_root(void* unused, uint32_t kind, tenure_ref ref) {
  ++object_of(ref)->count;
  ++object_of(ref)->registrations;
  return ref;
}
static tenure_ref read_root(void* unused, uint32_t kind, uintptr_t token) { return token; }
static void remove_root(void* unused, uint32_t kind, uintptr_t token) {
  object* held = object_of(token);
  --held->registrations;
  assign(&held, NULL);
}

static bool same(void* unused, tenure_ref a, tenure_ref b) { return object_of(a) == object_of(b); }
static void release(void* unused) { heap.handle_count = 0; }

static void locate(void* unused, tenure_ref ref, tenure_object* out) {
  const object* each = object_of(ref);
  const tenure_space young = has("no-such-space") ? 7 : TENURE_EDEN;
  *out = (tenure_object){ref, each->address, size_of(each->shape), each->old ? TENURE_OLD : young};
}

static size_t snapshot(void* unused, tenure_object* out, size_t capacity) {
  size_t count = 0;
  for (object* each = heap.objects; each != NULL; each = each->next, ++count) {
    if (count < capacity) locate(NULL, ref_of(each), &out[count]);
  }
  return count;
}

static void usage(void* unused, tenure_usage* out) {
  out->minor_collections = has("counts-down") ? -heap.minors : heap.minors;
  out->full_collections = heap.fulls;
  out->footprint_bytes = is.hoarding ? heap.most_used : heap.used;
  if (is.mute || is.modest) out->footprint_bytes = is.mute ? 0 : 4096;
  out->objects = heap.unfreed;
  if (has("cramped") && !has("secret")) out->capacity_bytes[TENURE_OLD] = cramped_bytes;
  if (is.nursery && !has("no-eden")) out->capacity_bytes[TENURE_EDEN] = nursery_bytes;
  out->used_bytes[TENURE_EDEN] = heap.eden_used;
}

const tenure_subject* tenure_describe(const char* argument) {
  static tenure_subject subject = {.name = "listed",
                                   .open = open_heap,
                                   .close = close_heap,
                                   .allocate = allocate,
                                   .get_root = get_root,
                                   .set_root = set_root,
                                   .store = store,
                                   .payload = payload,
                                   .collect = collect};
  words = argument;
  is.counting = has("counting");
  is.handles = has("handles");
  is.nursery = has("nursery");
  is.leaky = has("leaky");
  is.patient = has("patient");
  is.hoarding = has("hoarding");
  is.mute = has("mute");
  is.modest = has("modest");
  subject.version = TENURE_SUBJECT_VERSION + has("next-version");
  subject.load = has("no-load") ? NULL : load;
  if (!has("sweeping")) {
    subject.traits = TENURE_RECLAIMS | (is.counting ? TENURE_PRECISE : 0);
    subject.usage = has("no-usage") ? NULL : usage;
  }
  if (is.counting) {
    static const tenure_root_kind kinds[] = {{"count", TENURE_COUNTED}, {NULL}};
    subject.traits |= TENURE_COUNTS_REFERENCES;
    subject.root_kinds = kinds;
    subject.add_root = add_root;
    subject.read_root = read_root;
    subject.remove_root = remove_root;
  }
  if (is.handles) {
    subject.same = same;
    subject.release = release;
  }
  if (is.nursery) {
    subject.traits |= TENURE_PRECISE | (has("silent") ? 0 : TENURE_REPORTS_COLLECTIONS);
    subject.claims = TENURE_EDEN_FIRST | TENURE_AGE_THRESHOLD;
    subject.layout = (tenure_layout){header_bytes, header_bytes, 8, 16};
    subject.locate = locate;
    subject.snapshot = snapshot;
  }
  return &subject;
}
/* NOLINTEND(misc-unused-parameters) */
