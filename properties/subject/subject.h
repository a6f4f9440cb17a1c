/* The one interface through which Tenure knows a collector. See docs/subjects.md.
 *
 * An adapter defines tenure_describe(). It fills in the nine safety functions, and as many of
 * the others as its collector can answer. What it leaves zero is left unchecked.
 * All calls come from one thread, but for those inside run_on(). One heap is open at a time. */
#ifndef TENURE_SUBJECT_H
#define TENURE_SUBJECT_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* This interface only grows: a structure gains members at its end, and zero means "absent". The
 * version is one more than the number of pointer-sized words that tenure_subject has gained, so it
 * tells Tenure how much of that structure an adapter has. */
#define TENURE_SUBJECT_VERSION 40

/* An object: its address, or any handle. 0 is null. A reference is not a root, and Tenure stops
 * using it at the next release(), and at the next call that may collect. */
typedef uintptr_t tenure_ref;

typedef enum { TENURE_BYTE_ARRAY, TENURE_REF_ARRAY, TENURE_INSTANCE } tenure_kind;

/* Every object is `refs` references and `bytes` of payload. Either may be 0, or both. */
typedef struct {
  tenure_kind kind;
  uint32_t refs;
  uint32_t bytes;
} tenure_shape;

typedef enum { TENURE_EDEN, TENURE_FROM, TENURE_TO, TENURE_OLD } tenure_space;

typedef enum {
  TENURE_MINOR,
  TENURE_FULL,
  TENURE_FAILED_MINOR /* only reported, never asked for */
} tenure_collection;

/* The heap that a scenario asks for. It stays valid until close(). */
typedef struct {
  uint32_t roots; /* how many root slots; they start null */

  uint64_t eden_bytes;
  uint64_t survivor_bytes; /* of each of the two */
  uint64_t old_bytes;
  uint64_t resident_bytes; /* at the bottom of old, never collected */

  /* A preset and its variants, as in "textbook dynamic-age=off": the subject's own if it has one.
   */
  const char* policy;
  uint64_t pretenure_bytes;         /* PretenureSizeThreshold; 0 is off */
  uint32_t max_threshold;           /* MaxTenuringThreshold */
  bool threshold_is_fixed;          /* AlwaysTenure or NeverTenure */
  uint32_t target_survivor_percent; /* TargetSurvivorRatio */
  bool handle_promotion_failure;    /* HandlePromotionFailure */
  uint32_t average_weight_percent;  /* AdaptiveSizePolicyWeight */
  uint32_t promoted_padding;        /* PromotedPadding */
  uint32_t dead_wood_percent;       /* MarkSweepDeadRatio */
  uint32_t always_compact_count;    /* MarkSweepAlwaysCompactCount */
  const uint64_t* history;          /* promotion samples to start from */
  size_t history_count;

  /* Only with TENURE_IS_JVM: the settings as flags, and each instance shape that will be used. */
  const char* jvm_flags;
  const tenure_shape* instance_shapes;
  size_t instance_shape_count;

  void* host;
  /* Says why open() is about to return NULL. */
  void (*refuse)(void* host, const char* reason);
  /* With TENURE_REPORTS_COLLECTIONS: call it after each single collection, when roots and objects
   * can be read and usage() counts it, and before the object that caused it is placed.
   * Tenure looks at the heap from inside this call. */
  void (*collected)(void* host, tenure_collection kind);

  /* With add_finalizer(): the finalizer. Call it from run_finalizers(), or from any function that
   * may collect, at a point where the runtime would run a program's own code. Tenure calls back
   * from inside it: to read, to set a root and to store, or else to call one of allocate(),
   * collect(), step(), set_knob() and act(), after which it does not use `object`. Do nothing in a
   * call that the runtime forbids there. Calls during close() are ignored. */
  void (*finalize)(void* host, uint64_t token, tenure_ref object);
  /* With TENURE_ASKS_TO_ALLOCATE: ask before each piece of memory that the runtime takes for
   * itself. On false, act as if the system had none. It refuses only inside a function that may
   * collect, and never inside add_root(), set_knob() or a finalizer. */
  bool (*may_allocate)(void* host);

  /* Only with TENURE_IS_JVM: whether the flags turn TLABs on, and if so the size of a dead array to
   * allocate at the end of open(), or 0. */
  bool use_tlab;
  uint64_t startup_bytes;
} tenure_config;

/* Zeroed before each call to usage(). Counts start at open(). */
typedef struct {
  uint64_t minor_collections;
  uint64_t full_collections;

  uint64_t footprint_bytes; /* with TENURE_RECLAIMS: memory that the heap holds, used or not */
  uint64_t objects;         /* with TENURE_PRECISE and no snapshot(): objects not yet freed */

  /* With `claims`. The arrays go by tenure_space. Old counts resident bytes and dead wood.
   * Any subject whose sizes are built in should give its capacities, so that scenarios suit it. */
  uint64_t used_bytes[4];
  uint64_t capacity_bytes[4];
  uint32_t threshold; /* for the next minor collection */

  /* With TENURE_IS_JVM: what the runtime's start-up left, in place of the scenario's own. */
  uint64_t resident_bytes;
  const uint64_t* history;
  size_t history_count;

  uint32_t phase; /* with `phases`: an index in that list */

  /* With TENURE_PACED. Once `paced_size` is above `pace_percent` of what it was when the last
   * collection ended, plus `pace_extra`, the next allocation collects or leaves phase 0. Give the
   * pace that the knobs now call for, or 0 percent while nothing is promised. The slowest pace
   * since that collection is the one that counts. */
  uint32_t pace_percent;
  uint64_t pace_extra;
  uint64_t paced_size; /* of the heap, in the unit that the collector goes by: bytes, objects */

  /* With TENURE_G1_RULES. Then used bytes are whole regions, survivors are in TENURE_FROM, and
   * humongous objects in TENURE_OLD. Each capacity is the heap's, but TENURE_TO has what the last
   * young collection let survivors take, and `threshold` is that collection's too. */
  uint64_t region_bytes;
} tenure_usage;

typedef struct {
  tenure_ref ref;
  uint64_t address; /* of its first byte, from any origin that all spaces share */
  uint64_t size_bytes;
  tenure_space space;
  uint32_t age;
} tenure_object;

/* An object takes its header, its references and its payload, rounded up to the alignment. */
typedef struct {
  uint32_t instance_header_bytes;
  uint32_t array_header_bytes;
  uint32_t reference_bytes;
  uint32_t alignment_bytes;
} tenure_layout;

enum {                                      /* traits */
       TENURE_RECLAIMS = 1 << 0,            /* a bounded live set needs bounded memory */
       TENURE_PRECISE = 1 << 1,             /* a full collection frees every dead object */
       TENURE_REPORTS_COLLECTIONS = 1 << 2, /* it calls config->collected */
       TENURE_NO_MINOR_ON_REQUEST = 1 << 3, /* collect() takes only TENURE_FULL */
       TENURE_NO_INSTANCES = 1 << 4,        /* only the two kinds of array */
       TENURE_PROCESS_PER_CASE = 1 << 5,    /* open() works once in a process */
       TENURE_IS_JVM = 1 << 6,              /* sized by flags, with start-up objects of its own */
       TENURE_LAZY_UNLOCK = 1 << 7,         /* an unlocked object may count as locked for a while */
       TENURE_LOCKS_ARE_ROOTS = 1 << 8,     /* so a locked object must stay in a variable */
       TENURE_ASKS_TO_ALLOCATE = 1 << 9,    /* it calls config->may_allocate */
       TENURE_ORDERED_FINALIZERS = 1 << 10, /* an object waits for the dead ones that reach it */
       TENURE_NO_RESURRECTION = 1 << 11,    /* a finalizer gets its token, and 0 for the object */
       TENURE_COUNTS_REFERENCES = 1 << 12,  /* an object may die in any call that lets go of it */
       TENURE_PACED = 1 << 13,              /* it collects as soon as usage() promises */
       TENURE_SLOW = 1 << 14,               /* a call takes microseconds, so cases must be frugal */
       TENURE_UNIFORM_PAYLOADS = 1 << 15    /* Tenure gives all bytes of a payload one value */
};

enum { /* claims: the rules of the policy that the collector is held to */
       TENURE_EDEN_FIRST = 1 << 0,
       TENURE_PRETENURE = 1 << 1,
       TENURE_AGE_THRESHOLD = 1 << 2,
       TENURE_DYNAMIC_AGE = 1 << 3,
       TENURE_PROMOTION_GUARANTEE = 1 << 4,
       TENURE_SLIDING_OLD = 1 << 5, /* old is a bump space, and a full collection slides in order */
       TENURE_WHOLE_POLICY = (1 << 6) - 1, /* held to the reference model, byte for byte */
       TENURE_G1_RULES = 1 << 6 /* alone: what is certain of G1, under a `policy` such as "g1-17" */
};

/* The rest of these types serve docs/runtimes.md. Each list of named things ends with a NULL name.
 * A name has letters, digits and underscores; a space or a hyphen is shown as an underscore. */

/* A set of sorts of object: the three plain kinds, and the first 28 of `types`. */
typedef uint32_t tenure_sorts;
#define TENURE_PLAIN(kind) ((tenure_sorts)1 << (kind))
#define TENURE_TYPE(index) ((tenure_sorts)8 << (index))
#define TENURE_ANY_OBJECT ((tenure_sorts)0x7fffffff)
#define TENURE_NULL_VALUE ((tenure_sorts)0x80000000)

/* One of the runtime's own kinds of object. To Tenure it is references and a payload, like any. */
typedef struct {
  const char* name;
  tenure_kind kind;
  uint32_t most_refs; /* 0 is no limit */
  uint32_t most_bytes;
} tenure_type;

typedef enum { TENURE_ANY_INDEX, TENURE_FIRST_INDEX, TENURE_LAST_INDEX } tenure_indexes;

/* A way to store. It has the effect of store(): load() then gives the value, and the earlier value
 * is let go, by whichever way it came. */
typedef struct {
  const char* name;
  tenure_sorts holders; /* 0 is TENURE_ANY_OBJECT */
  tenure_sorts values;  /* the same; add TENURE_NULL_VALUE if it can store null */
  tenure_indexes indexes;
} tenure_way;

typedef enum {
  TENURE_COUNTED, /* an object may be added many times, and each is removed by itself */
  TENURE_SET,     /* an object is not added while it is there */
  TENURE_SCOPED   /* as counted, and removed last in, first out */
} tenure_discipline;

typedef struct {
  const char* name;
  tenure_discipline discipline;
} tenure_root_kind;

/* A setting of the collector. Give the whole range that it accepts. */
typedef struct {
  const char* name;
  const char* const* values; /* ends with NULL; or NULL, for a number from `least` to `most` */
  uint32_t least;
  uint32_t most;
  bool only_at_start; /* before the first allocation */
} tenure_knob;

/* A call of the runtime that leaves the program's objects as they are: compacting the heap, say, or
 * rehashing one table. */
typedef struct {
  const char* name;
  tenure_sorts objects; /* that it is done on; 0 if it takes none */
} tenure_action;

typedef enum {
  TENURE_STRONG,
  TENURE_WEAK_VALUES, /* an entry is a weak reference, and has no key */
  TENURE_WEAK_KEYS,   /* an ephemeron: it holds its value for as long as its key lives */
  TENURE_WEAK_BOTH    /* it holds neither, and goes when either dies */
} tenure_weakness;

/* When a weak reference to an object that only a finalizer still needs is cleared. */
typedef enum {
  TENURE_EITHER,
  TENURE_SHORT, /* before the finalizer runs */
  TENURE_LONG   /* only when the object is dead again after it */
} tenure_clearing;

typedef struct {
  tenure_sorts holders;  /* which objects can be made with such entries; 0 is none */
  uint32_t most_entries; /* 0 is no limit */
  tenure_clearing clearing;
} tenure_weak_support;

/* An object that allocate() cannot make. Weak entries come beside its references, and start empty.
 */
typedef struct {
  tenure_shape shape;
  int32_t type; /* an index in `types`, or -1 for a plain object */
  tenure_weakness weakness;
  uint32_t entries;
} tenure_request;

typedef enum { TENURE_VALUE, TENURE_KEY } tenure_part;

typedef struct {
  uint32_t version; /* TENURE_SUBJECT_VERSION */
  const char* name;
  const char* unavailable; /* why it cannot run on this machine, or NULL */
  uint32_t traits;

  /* Safety: required. */
  void* (*open)(const tenure_config* config);
  void (*close)(void* heap);
  /* A zeroed object, or 0 when out of memory. It may collect first. Objects move and die only in
   * this function, in collect(), and in those below that say "may collect". */
  tenure_ref (*allocate)(void* heap, tenure_shape shape);
  tenure_ref (*get_root)(void* heap, uint32_t slot);
  void (*set_root)(void* heap, uint32_t slot, tenure_ref value);
  tenure_ref (*load)(void* heap, tenure_ref object, uint32_t index);
  void (*store)(void* heap, tenure_ref object, uint32_t index, tenure_ref value);
  /* The payload of an object that has one, to read and write until the next call of any kind. */
  void* (*payload)(void* heap, tenure_ref object);
  void (*collect)(void* heap, tenure_collection kind);

  /* Safety: optional. */
  /* Whether `ref` is an allocated object. It must not crash, whatever `ref` is. */
  bool (*is_object)(void* heap, tenure_ref ref);
  /* For handles: whether two non-null references are one object. The default is ==. */
  bool (*same)(void* heap, tenure_ref a, tenure_ref b);
  /* For handles: Tenure no longer holds any reference. Called after each step. */
  void (*release)(void* heap);
  /* The first `count` references of an object at once. Walks of the heap use it, so leave out any
   * read barrier that could hide a bug. */
  void (*load_all)(void* heap, tenure_ref object, uint32_t count, tenure_ref* out);
  /* Copies between reference arrays, overlap included. The default is load() and store(). */
  void (*copy)(void* heap, tenure_ref source, uint32_t source_index, tenure_ref target,
               uint32_t target_index, uint32_t count);
  uint32_t (*identity_hash)(void* heap, tenure_ref object);
  /* All three or none. Locks nest. */
  void (*lock)(void* heap, tenure_ref object);
  void (*unlock)(void* heap, tenure_ref object);
  bool (*is_locked)(void* heap, tenure_ref object);

  /* Reclamation and policy: required by TENURE_RECLAIMS, TENURE_PRECISE and `claims`. */
  void (*usage)(void* heap, tenure_usage* out);

  /* Policy. */
  uint32_t claims;
  const char* policy;   /* the one it means to follow; NULL if it follows config->policy */
  const char* flags;    /* settings that it has built in: "-XX:MaxTenuringThreshold=2", or NULL */
  tenure_layout layout; /* all zero for HotSpot's: 12, 16, 4, 8 */
  /* Required by `claims`: where one object is. */
  void (*locate)(void* heap, tenure_ref object, tenure_object* out);
  /* Required by `claims`: every object that is not yet freed, reachable or not, in any order.
   * Leave out dead wood, and the originals of copied objects after a failed promotion.
   * Writes at most `capacity` of them and returns how many there are. */
  size_t (*snapshot)(void* heap, tenure_object* out, size_t capacity);
  /* Optional: whether the next minor collection would find this reference of an old object. */
  bool (*remembers)(void* heap, tenure_ref object, uint32_t index);

  /* With TENURE_IS_JVM: the options that it gives the JVM beside config->jvm_flags, or NULL. */
  const char* jvm_options;

  /* What real runtimes do: all optional. A function that may collect keeps its own arguments alive
   * and up to date. One that returns false or 0, for want of memory, has changed nothing. */

  /* Some incremental work, in the collector's own unit. 0 asks for the least. May collect. */
  void (*step)(void* heap, uint32_t work);

  const tenure_type* types;
  /* Required by `types` and by weak entries. As allocate(). May collect. */
  tenure_ref (*allocate_as)(void* heap, const tenure_request* request);

  const tenure_way* ways;
  /* `way` is an index in `ways`. May collect. */
  bool (*store_by)(void* heap, uint32_t way, tenure_ref object, uint32_t index, tenure_ref value);

  /* All four or none. `kind` is an index in `root_kinds`. */
  const tenure_root_kind* root_kinds;
  /* Returns any token for the other two. It cannot fail. May collect. Nothing else need hold the
   * object when it is called, except with TENURE_COUNTS_REFERENCES. */
  uintptr_t (*add_root)(void* heap, uint32_t kind, tenure_ref object);
  tenure_ref (*read_root)(void* heap, uint32_t kind, uintptr_t token);
  void (*remove_root)(void* heap, uint32_t kind, uintptr_t token);

  const tenure_knob* knobs;
  /* `value` is the number, or an index in the knob's `values`. May collect. */
  void (*set_knob)(void* heap, uint32_t knob, uint32_t value);

  /* Gives an array another length. It stays the same object, and what it gains is zeroed. May
   * collect. */
  bool (*resize)(void* heap, tenure_ref object, tenure_shape shape);
  /* Both or none. A pinned object does not move. Pins do not nest. */
  void (*pin)(void* heap, tenure_ref object);
  void (*unpin)(void* heap, tenure_ref object);

  /* Both or none: config->roots weak slots beside the strong ones. They start null. A `peek` is
   * Tenure's own look, and not the program's: give the same answer, but keep nothing alive. */
  void (*set_weak_root)(void* heap, uint32_t slot, tenure_ref value);
  tenure_ref (*get_weak_root)(void* heap, uint32_t slot, bool peek);

  /* Both or none. Writes one entry. Without keys, `key` is 0. With keys, both are 0 to empty the
   * entry, or neither is, and no other entry of the object has that key. May collect. */
  bool (*store_weak)(void* heap, tenure_ref object, uint32_t index, tenure_ref key,
                     tenure_ref value);
  /* Once an entry is cleared, both its parts are 0. */
  tenure_ref (*load_weak)(void* heap, tenure_ref object, uint32_t index, tenure_part part,
                          bool peek);

  /* Has config->finalize called with `token`, once, after the object has died. An object has one
   * finalizer at a time, and may get another after that has run: return false if the runtime
   * finalizes an object only once. May collect. */
  bool (*add_finalizer)(void* heap, tenure_ref object, uint64_t token);
  /* Runs finalizers until none is waiting. Tenure calls it after each full collection that it asks
   * for. Leave it out if collect() does that itself. May collect. */
  void (*run_finalizers)(void* heap);

  tenure_sorts resizable;   /* 0 is TENURE_ANY_OBJECT */
  tenure_sorts finalizable; /* the same */
  tenure_weak_support weak_values;
  tenure_weak_support weak_keys;
  tenure_weak_support weak_both;
  tenure_clearing weak_root_clearing;
  tenure_sorts weak_targets; /* what a weak root, value or key may be; 0 is TENURE_ANY_OBJECT */

  const tenure_action* actions;
  /* `action` is an index in `actions`. `object` is 0 if it takes none. May collect. */
  void (*act)(void* heap, uint32_t action, tenure_ref object);

  /* The runtime's own check of its heap, which Tenure calls after collections. It returns NULL or
   * a complaint, or it aborts. */
  const char* (*verify)(void* heap);

  /* Where a step can run: threads, domains and the like. The first is the one that calls open(). */
  const char* const* threads;
  /* Has another than the first call work(argument), and waits for that. `work` makes all the calls
   * of one step, release() included, and no reference outlives it. */
  void (*run_on)(void* heap, uint32_t thread, void (*work)(void* argument), void* argument);

  /* Lets the runtime make about this many more allocations, inner ones too, and has it start a
   * collection by itself at the next. A later call takes the place of this one. May collect. */
  void (*collect_after)(void* heap, uint32_t allocations);
  /* Makes `count` objects that nothing holds. The default is allocate() for each. May collect. */
  void (*allocate_garbage)(void* heap, tenure_shape shape, uint32_t count);

  /* What the collector may be in the middle of between two calls, for usage(). The first, such as
   * "idle", is for when no cycle is under way. At most 16. */
  const char* const* phases;

  /* Without TENURE_PRECISE: after this many full collections in a row, weak references to dead
   * objects are cleared and their finalizers have run. 0 promises nothing. */
  uint32_t clearing_collections;
  /* For a conservative collector: so many stale words may each excuse a dead object from that, with
   * all that it leads to. */
  uint32_t stale_roots;

  /* A walk of the whole heap begins, so every read until the next other call is Tenure's own. */
  void (*begin_walk)(void* heap);
  /* The references and the bytes that an object really has. Its `kind` is ignored. */
  void (*measure)(void* heap, tenure_ref object, tenure_shape* out);
} tenure_subject;

/* `argument` is what follows the colon in `--subject NAME:ARGUMENT`, or "". The result must stay
 * valid for the life of the process. */
__attribute__((visibility("default"))) const tenure_subject* tenure_describe(const char* argument);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming) */

#endif
