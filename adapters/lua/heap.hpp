// One Lua state, and the adapter's notes on its objects. The notes are outside Lua's heap, so they
// keep nothing alive. A tenure_ref is an object's address.
#pragma once

#include <memory>
#include <vector>

#include "arena.hpp"
#include "internals.hpp"

namespace tenure::lua {

// The first four are the subject's `types`, in their order.
enum class Type : std::uint8_t { closure, open_closure, c_closure, coroutine, table, userdata };

// Where a reference is. Its usual place is the array part, a user value, an upvalue or the stack.
enum class Place : std::uint8_t { usual, hash_value, hash_key, metatable };

// A key of a table. Its address may be another object's by now, and then the serial differs.
struct Key {
  Value value;
  std::uint64_t serial = 0;
};

struct Slot {
  Place place = Place::usual;
  Value key;  // with Place::hash_key
};

// The objects of Lua's that belong to one of the scenario's.
enum Part : std::uint8_t {
  metatable,
  annex,   // of a weak table: a plain one, for the references that it cannot hold strongly itself
  thread,  // of an open closure: the coroutine whose locals are its upvalues
};

struct Object {
  tenure_ref ref = 0;
  std::uint64_t serial = 0;
  Type type = Type::table;
  tenure_weakness weakness = TENURE_STRONG;
  bool has_lost_a_part = false;
  bool has_finalizer = false;
  std::uint32_t refs = 0;
  std::uint64_t token = 0;  // of its finalizer
  void* payload = nullptr;
  std::array<tenure_ref, 3> parts{};
  std::vector<Slot> slots{};  // as far as any is not in its usual place
  std::vector<Key> keys{};    // of its weak entries
};

class Heap {
 public:
  explicit Heap(const tenure_config& config);
  ~Heap();

  // Null unless Lua has yet to free it.
  [[nodiscard]] Object* find(tenure_ref ref) const {
    if (!arena_.contains(ref)) return nullptr;
    const std::uint32_t owner = Arena::owner_of(ref);
    return owner != 0 && owner < objects_.size() && objects_[owner]->ref == ref
               ? objects_[owner].get()
               : nullptr;
  }
  Object& operator[](tenure_ref ref) const { return *objects_[Arena::owner_of(ref)]; }
  void admit(Object object);
  static void set_part(Object& object, Part part, tenure_ref value);

  // Runs `action`, which may collect, and says whether it had the memory. Lua leaves it by longjmp
  // if not, so it must hold nothing with a destructor.
  template <class Action>
  bool attempt(Action action) {
    return call_protected(&action, [](lua_State* state) {
      (*static_cast<Action*>(lua_touserdata(state, 1)))();
      return 0;
    });
  }
  void await_collection();
  void count_collection();  // if there has been one since

  const tenure_config& config;
  lua_State* main = nullptr;  // It calls nothing, so the roots on its stack are always in reach.
  lua_State* lua = nullptr;   // the thread that is running
  tenure_ref variables = 0;   // a table
  std::vector<int> unused_stack_slots;
  std::array<int, 6> knobs{};
  int pause = 200;  // that is in force
  bool is_incremental = false;
  bool is_stopped = false;
  bool may_run_out = false;
  int finalizers_running = 0;
  tenure_usage usage{};

 private:
  static void* reallocate(void* context, void* block, std::size_t old_bytes, std::size_t bytes);
  bool grants(std::size_t old_bytes, std::size_t bytes);
  void note_freed(std::uintptr_t block);
  bool call_protected(void* argument, lua_CFunction function);

  Arena arena_;
  std::size_t limit_bytes_ = 0;
  std::vector<std::unique_ptr<Object>> objects_{1};  // by owner
  std::vector<std::uint32_t> unused_owners_;
  std::uint64_t serials_ = 0;
  tenure_ref old_table_ = 0;
};

inline Heap& heap_of(void* heap) { return *static_cast<Heap*>(heap); }

}  // namespace tenure::lua
