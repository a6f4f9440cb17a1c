#!/usr/bin/env ocaml
(* OCaml 4.13 and later as a subject. See docs/drivers.md. *)

(* The toplevel has the whole compiler in its heap, which makes each cycle a hundred times as long.
   So it hands the rest of this file to ocamlc, less the part that it is too old for. *)
let () = (* @export *)
  let too_new = if Sys.ocaml_version < "5" then "/^(. -- OCaml 5/,/^(. -- End/s/.*//" else "" in
  exit @@ Sys.command @@ Printf.sprintf
    {|set -e; d=$(mktemp -d); trap 'rm -r "$d"' EXIT
      sed -e '1,/^ *Sys.argv/s/.*//' -e '%s' %s >"$d/main.ml"
      (cd "$d"; ocamlc -w -a -I +unix -I +threads unix.cma threads.cma main.ml -o main)
      exec 9<"$d/main"; rm -r "$d"; exec ocamlrun /dev/fd/9|}
    too_new @@ Filename.quote
    Sys.argv.(0)

(* As in a program that has run a while, free memory holds junk, so reading it does harm. *)
let () = (* @export *)
  let junk = List.init 2000 (fun seed -> Bytes.make 500 (Char.chr (seed land 127))) in
  Gc.minor ();
  ignore (Sys.opaque_identity junk);
  Gc.full_major ()

(* ---- Objects

   The collector treats a block by its tag, and only sees the tag of what a field points straight
   at. So the program's objects have no box in common: each is an [Obj.t], told apart by its tag.
   OCaml has no identity hash, so each also has a serial number. *)

let null = Obj.repr 0 (* @export *)

type node = { (* @export node *)
  serial : int;
  mutable cells : Obj.t array;
  payload : bytes;
  extra : extra;
}

and extra = (* @export node *)
  | Plain
  | Container of { length : int; load : int -> Obj.t; store : int -> Obj.t -> unit }
  | Entries of entries

and entries = { (* @export node *)
  count : int;
  put : int -> Obj.t -> Obj.t -> unit;
  key : int -> Obj.t option;
  value : int -> Obj.t option;
  move : unit -> unit;
}

let serials = ref 0 (* @export serial *)
let serial () = incr serials; !serials (* @export serial *)

let node ?(extra = Plain) refs size = (* @export node *)
  let payload = if size = 0 then Bytes.empty else Bytes.make size '\000' in
  { serial = serial (); cells = Array.make refs null; payload; extra }

let node_of o : node = (* @export node_of *)
  let tag = Obj.tag o in
  if tag = Obj.closure_tag || tag = Obj.infix_tag then (Obj.obj o : unit -> node) ()
  else if tag = Obj.object_tag then (Obj.obj o : < node : node >)#node
  else Lazy.force (Obj.obj o : node Lazy.t) (* a node is also its own forced lazy value *)

let load_from o i = (* @export load_from *)
  let { cells; extra; _ } = node_of o in
  match extra with Container c -> c.load i | Plain | Entries _ -> cells.(i)

let store_in o i v = (* @export store_in *)
  let { cells; extra; _ } = node_of o in
  match extra with Container c -> c.store i v | Plain | Entries _ -> cells.(i) <- v

let cells_of o = (node_of o).cells (* @export cells_of *)

(* A block without references has its serial number in its first word, and then its payload. *)

type bigarray = (int, Bigarray.int_elt, Bigarray.c_layout) Bigarray.Array1.t (* @export bigarray *)

let new_bytes size = (* @export new_bytes *)
  let bytes = Bytes.make (8 + size) '\000' in
  Bytes.set_int64_ne bytes 0 (Int64.of_int (serial ()));
  Obj.repr bytes

let new_floats size = (* @export new_floats *)
  Obj.repr (Float.Array.init (1 + size) (fun at -> if at = 0 then float (serial ()) else 0.))

let new_bigarray size = (* @export new_bigarray *)
  let array : bigarray = Bigarray.(Array1.create Int C_layout (1 + size)) in
  Bigarray.Array1.fill array 0;
  array.{0} <- serial ();
  Obj.repr array

let fill_payload o byte = (* @export fill_payload *)
  let tag = Obj.tag o in
  if tag = Obj.string_tag then
    Bytes.fill (Obj.obj o) 8 (Bytes.length (Obj.obj o) - 8) (Char.chr byte)
  else if tag = Obj.double_array_tag then
    Float.Array.fill (Obj.obj o) 1 (Float.Array.length (Obj.obj o) - 1) (float byte)
  else if tag = Obj.custom_tag then
    let array : bigarray = Obj.obj o in
    Bigarray.Array1.fill Bigarray.Array1.(sub array 1 (dim array - 1)) byte
  else
    let { payload; _ } = node_of o in
    Bytes.fill payload 0 (Bytes.length payload) (Char.chr byte)

(* Some bytes, and where in them the payload starts. *)
let payload_of o = (* @export payload_of *)
  let tag = Obj.tag o in
  let copy words word = (Bytes.init (words - 1) (fun at -> Char.unsafe_chr (word (at + 1))), 0) in
  if tag = Obj.string_tag then (Obj.obj o, 8)
  else if tag = Obj.double_array_tag then
    copy (Float.Array.length (Obj.obj o)) (fun at -> truncate (Float.Array.get (Obj.obj o) at))
  else if tag = Obj.custom_tag then
    let array : bigarray = Obj.obj o in
    copy (Bigarray.Array1.dim array) (Bigarray.Array1.get array)
  else ((node_of o).payload, 0)

let is_filled o byte = (* @export is_filled *)
  let bytes, start = payload_of o in
  let size = Bytes.length bytes - start in
  Bytes.sub bytes start size = Bytes.make size (Char.chr byte)

let serial_of o = (* @export serial_of *)
  let tag = Obj.tag o in
  if tag = Obj.string_tag then Int64.to_int (Bytes.get_int64_ne (Obj.obj o) 0)
  else if tag = Obj.double_array_tag then truncate (Float.Array.get (Obj.obj o) 0)
  else if tag = Obj.custom_tag then (Obj.obj o : bigarray).{0}
  else (node_of o).serial

(* ---- Declaring *)

type operands = {
  mutable o : Obj.t;
  mutable v : Obj.t;
  mutable k : Obj.t;
  mutable i : int;
  mutable j : int;
  mutable n : int;
  mutable b : int;
  mutable f : Obj.t -> unit;
  mutable w : unit -> unit;
}

type behaviour =
  | Makes of (operands -> Obj.t)
  | Does of (operands -> unit)
  | Prints of (Buffer.t -> operands -> unit)

let before_5 = Sys.ocaml_version < "5"
let declarations = Queue.create ()
let makes text body = Queue.add (text, Makes body) declarations
let does text body = Queue.add (text, Does body) declarations
let prints text body = Queue.add (text, Prints body) declarations
let tests text body = prints text (fun out it -> Buffer.add_char out (if body it then '1' else '0'))
let state text = does text ignore

let () =
  List.iter state
    [ "about OCaml " ^ Sys.ocaml_version;
      "traits reclaims paced";
      "promise collections=2";
      "phases unknown sliced";
      "syntax program let () =\\n  <body>\\n  ()";
      "syntax comment (* <text> *)";
      "syntax null null";
      "syntax true Obj.repr 1";
      "syntax variable let <x> = ref null in";
      "syntax read !<x>";
      "syntax assign <x> := <v>;";
      "syntax statement <v>;";
      "syntax discard ignore (Sys.opaque_identity (<v>));";
      "syntax same <o> == <v>";
      "syntax differs <o> != <v>";
      "syntax assert assert (<v>);";
      "syntax if if <v> then begin\\n  <body>\\nend;";
      "syntax repeat for <i> = 0 to <n> - 1 do\\n  <body>\\ndone;";
      "syntax finalizer let <f> it =\\n  let it = ref it in\\n  <body>\\n  () in";
      "syntax work let <f> () =\\n  <body>\\n  () in" ]

(* ---- Plain objects *)

let copy_cells target at source from count = (* @export copy_cells *)
  if (node_of target).extra == Plain && (node_of source).extra == Plain then
    Array.blit (cells_of source) from (cells_of target) at count
  else
    Array.init count (fun i -> load_from source (from + i))
    |> Array.iteri (fun i v -> store_in target (at + i) v)

let replace_cells o change = (node_of o).cells <- change (cells_of o) (* @export replace_cells *)

let resized length cells = (* @export resized *)
  if length <= Array.length cells then Array.sub cells 0 length
  else Array.append cells (Array.make (length - Array.length cells) null)

let () = makes "new bytes" @@ fun { n; _ } ->
  new_bytes n

let () = makes "new refs" @@ fun { n; _ } ->
  Obj.repr (node n 0)

let () = makes "new instance" @@ fun { n; b; _ } ->
  Obj.repr (node n b)

let () = makes "load" @@ fun { o; i; _ } ->
  load_from o i

let () = does "store" @@ fun { o; i; v; _ } ->
  store_in o i v

let () = does "fill" @@ fun { o; n; _ } ->
  fill_payload o n

let () = tests "filled" @@ fun { o; n; _ } ->
  is_filled o n

let () = does "copy" @@ fun { o; i; v; j; n; _ } ->
  copy_cells o i v j n

let () = does "resize holders=refs" @@ fun { o; n; _ } ->
  replace_cells o (resized n)

(* ---- Collections *)

(* Fills the minor heap until only so many words are free, or it is collected. *)
let rec leave_free ?(before = max_int) words = (* @export leave_free *)
  let free = Gc.get_minor_free () and largest_young = 256 in
  if free < before && free - words >= 2 then begin
    ignore (Sys.opaque_identity (Bytes.create ((8 * min largest_young (free - words - 1)) - 1)));
    leave_free ~before:free words
  end

(* OCaml does not tell its phase. A cycle is known to be under way from a slice until one ends. *)
let sliced_in = ref (-1)

(* A finaliser runs in the domain that it was given in, so a full collection wakes the other. *)
let must_wake = ref false
let wake_domain = ref ignore
let has_one_domain = ref true

let () = does "full" @@ fun _ ->
  must_wake := true; (* @export must_wake *)
  Gc.full_major ()

let () = does "minor" @@ fun _ ->
  Gc.minor ()

let () = does "step" @@ fun { n; _ } ->
  sliced_in := (Gc.quick_stat ()).Gc.major_collections; (* @export sliced_in *)
  ignore (Gc.major_slice (max 1 n))

let () = does "after" @@ fun { n; _ } ->
  leave_free (4 * n)

let () = does "action automatic_slice" @@ fun _ ->
  ignore (Gc.major_slice 0)

let () = does "action major" @@ fun _ ->
  Gc.major ()

let () = does "action compact" @@ fun _ ->
  Gc.compact ()

let () = does "action stat" @@ fun _ ->
  ignore (Gc.stat (), Gc.counters (), Gc.allocated_bytes ())

(* ---- Settings *)

let () = does "knob minor_heap_size 0..300000" @@ fun { n; _ } ->
  Gc.set { (Gc.get ()) with Gc.minor_heap_size = n }

(* OCaml 4 grows the heap by this percentage of a request, so more would only use memory up. *)
let () = does "knob space_overhead 1..300" @@ fun { n; _ } ->
  Gc.set { (Gc.get ()) with Gc.space_overhead = n }

let () = does "knob custom_major_ratio 1..1000" @@ fun { n; _ } ->
  Gc.set { (Gc.get ()) with Gc.custom_major_ratio = n }

let () = does "knob custom_minor_ratio 1..1000" @@ fun { n; _ } ->
  Gc.set { (Gc.get ()) with Gc.custom_minor_ratio = n }

let () = does "knob custom_minor_max_size 0..1000000" @@ fun { n; _ } ->
  Gc.set { (Gc.get ()) with Gc.custom_minor_max_size = n }

let () = does "knob stack_limit 100000..10000000" @@ fun { n; _ } ->
  Gc.set { (Gc.get ()) with Gc.stack_limit = n }

(* OCaml 5 ignores these. *)
let () = if before_5 then does "knob allocation_policy 0..2" @@ fun { n; _ } ->
    Gc.set { (Gc.get ()) with Gc.allocation_policy = n }

let () = if before_5 then does "knob major_heap_increment 1..100" @@ fun { n; _ } ->
    Gc.set { (Gc.get ()) with Gc.major_heap_increment = n }

let () = if before_5 then does "knob major_heap_increment_words 1001..300000" @@ fun { n; _ } ->
    Gc.set { (Gc.get ()) with Gc.major_heap_increment = n }

let () = if before_5 then does "knob max_overhead 0..1000000" @@ fun { n; _ } ->
    Gc.set { (Gc.get ()) with Gc.max_overhead = n }

let () = if before_5 then does "knob window_size 1..50" @@ fun { n; _ } ->
    Gc.set { (Gc.get ()) with Gc.window_size = n }

(* The debug runtime is OCaml's heap verifier: it checks the heap in each cycle, and overwrites what
   it frees. It also makes domains wait for each other more, so the usual one is needed too. *)
let restart_in_debug_runtime () = (* @export restart_in_debug_runtime *)
  if Sys.runtime_variant () <> "d" then begin
    (* It is quiet, verifies, and has a small minor heap, since it fills that at each collection. *)
    Unix.putenv "OCAMLRUNPARAM" "v=0,V=1,s=32k";
    Unix.execvp "ocamlrund" [| "ocamlrund"; Sys.executable_name |]
  end

let () = does "knob runtime usual when=start" @@ fun _ ->
  ()

let () = does "knob runtime debug when=start" @@ fun _ ->
  restart_in_debug_runtime ()

(* Memprof follows sampled blocks until they die, with a block of ours for each. OCaml 5.0 to 5.2
   do not have it, and fail. *)
let sample per_thousand = (* @export sample *)
  let open Gc.Memprof in
  let keep _ = Some (ref 0) and sampling_rate = float per_thousand /. 1000. in
  let tracker = { null_tracker with alloc_minor = keep; alloc_major = keep; promote = keep } in
  (try stop () with Failure _ -> ());
  try if per_thousand > 0 then ignore (start ~sampling_rate tracker) with Failure _ -> ()

let () = does "knob memprof 0..100" @@ fun { n; _ } ->
  sample n

let alarm : Gc.alarm option ref = ref None (* @export alarm *)

let () = does "knob alarm 0..1" @@ fun { n; _ } ->
  Option.iter Gc.delete_alarm !alarm;
  alarm := if n = 1 then Some (Gc.create_alarm Gc.minor) else None

(* ---- Blocks with tags of their own *)

let closure node = Obj.repr (Sys.opaque_identity (fun () -> node)) (* @export closure *)

(* Functions that are defined together share a block, and all but the first point inside it. *)
let inner_closure node = (* @export inner_closure *)
  let rec first () = if node.serial > 0 then node else second ()
  and second () = first () in
  Obj.repr second

let partial_application node = (* @export partial_application *)
  Obj.repr (Sys.opaque_identity (fun it () -> it) node)

let an_object node = (* @export an_object *)
  Obj.repr (object val it = node method node : node = it end)

(* Once it is forced, the collector may replace a reference to it by one to its node. *)
let suspension node = Obj.repr (lazy (Sys.opaque_identity node)) (* @export suspension *)

let () = makes "type closure instance" @@ fun { n; b; _ } ->
  closure (node n b)

let () = makes "type inner_closure instance" @@ fun { n; b; _ } ->
  inner_closure (node n b)

let () = makes "type partial_application instance" @@ fun { n; b; _ } ->
  partial_application (node n b)

let () = makes "type object instance" @@ fun { n; b; _ } ->
  an_object (node n b)

let () = makes "type lazy instance" @@ fun { n; b; _ } ->
  suspension (node n b)

let () = makes "type float_array bytes bytes=600" @@ fun { n; _ } ->
  new_floats n

let () = makes "type bigarray bytes bytes=2000" @@ fun { n; _ } ->
  new_bigarray n

let () = makes "type unmarshalled bytes" @@ fun { n; _ } ->
  Marshal.from_string (Marshal.to_string (new_bytes n) []) 0

let () = does "action duplicate on=bytes,refs,closure,object,float_array" @@ fun { o; _ } ->
  ignore (Sys.opaque_identity (Obj.dup o))

(* Some blocks cannot be marshalled. *)
let () = does "action marshal on=any" @@ fun { o; _ } ->
  (try ignore Marshal.(from_string (to_string o [ Closures ]) 0) with Invalid_argument _ -> ())

let () = does "action reachable_words on=any" @@ fun { o; _ } ->
  ignore (Obj.reachable_words o)

(* ---- Arrays. The ways that take time by the length are for short ones. *)

(* An array that is too large for the minor heap is born old, with what it is made from. *)
let made_from v i cells = (* @export made_from *)
  let fresh = Array.make (Array.length cells) v in
  Array.blit cells 0 fresh 0 i;
  Array.blit cells (i + 1) fresh (i + 1) (Array.length cells - i - 1);
  fresh

let joined v i cells = (* @export joined *)
  let after = Array.sub cells (i + 1) (Array.length cells - i - 1) in
  Array.concat [ Array.sub cells 0 i; [| v |]; after ]

let () = makes "type short_array refs refs=600" @@ fun { n; _ } ->
  Obj.repr (node n 0)

let () = does "way fill holders=refs,instance,short_array values=any,null" @@ fun { o; i; v; _ } ->
  Array.fill (cells_of o) i 1 v

let () = does "way blit holders=refs,instance,short_array values=any,null" @@ fun { o; i; v; _ } ->
  Array.blit [| v |] 0 (cells_of o) i 1

let () = does "way make holders=short_array values=any,null" @@ fun { o; i; v; _ } ->
  replace_cells o (made_from v i)

let () = does "way concat holders=short_array values=any,null" @@ fun { o; i; v; _ } ->
  replace_cells o (joined v i)

let () = does "action array_copy on=refs,instance,short_array" @@ fun { o; _ } ->
  replace_cells o Array.copy

let () = does "action obj_dup on=refs,instance,short_array" @@ fun { o; _ } ->
  replace_cells o (fun old -> Obj.obj (Obj.dup (Obj.repr old)))

let () = does "action through_list on=short_array" @@ fun { o; _ } ->
  replace_cells o (fun old -> Array.of_list (Array.to_list old))

(* ---- Containers *)

let container length load store = (* @export container *)
  Obj.repr (node ~extra:(Container { length; load; store }) 0 0)

(* Each reference is in a cell of its own, which a store changes. *)
let of_cells length make get set = (* @export of_cells *)
  let cells = Array.init length (fun _ -> make null) in
  container length (fun i -> get cells.(i)) (fun i v -> set cells.(i) v)

(* Each reference is in a box, which a store replaces. *)
let of_boxes length box unbox = (* @export of_boxes *)
  let boxes = Array.make length (box null) in
  container length (fun i -> unbox boxes.(i)) (fun i v -> boxes.(i) <- box v)

let hashtbl length = (* @export hashtbl *)
  let table = Hashtbl.create 1 in
  container length (fun i -> Option.value (Hashtbl.find_opt table i) ~default:null) @@ fun i v ->
  if v == null then Hashtbl.remove table i else Hashtbl.replace table i v

let linked_list length = (* @export linked_list *)
  let items = ref (List.init length (fun _ -> null)) in
  container length (fun i -> List.nth !items i) @@ fun i v ->
  items := List.mapi (fun at item -> if at = i then v else item) !items

(* The runtime makes a recursive value as a dummy, and then overwrites that. *)
type ring = { item : Obj.t; next : ring } (* @export ring *)

let ring item = (* @export ring *)
  let rec first = { item = Sys.opaque_identity item; next = second }
  and second = { item; next = first } in
  second

let compare_and_set cell item = (* @export compare_and_set *)
  assert (Atomic.compare_and_set cell (Atomic.get cell) item)

let () = makes "type hashtbl refs refs=600" @@ fun { n; _ } ->
  hashtbl n

let () = makes "type list refs refs=50" @@ fun { n; _ } ->
  linked_list n

let () = makes "type atomics refs refs=600" @@ fun { n; _ } ->
  of_cells n Atomic.make Atomic.get Atomic.set

let () = makes "type compared_atomics refs refs=600" @@ fun { n; _ } ->
  of_cells n Atomic.make Atomic.get compare_and_set

let () = makes "type lazies refs" @@ fun { n; _ } ->
  of_boxes n (fun item -> lazy (ref item)) (fun box -> !(Lazy.force box))

let () = makes "type rings refs" @@ fun { n; _ } ->
  of_boxes n ring (fun box -> box.next.item)

(* ---- Weak arrays, ephemerons and finalisers

   Each table has a spare, which grows old beside it. To move is to blit all into the spare. *)

let some v = if v == null then None else Some v (* @export some *)
let or_null = Option.value ~default:null (* @export or_null *)

let entries_of o = (* @export entries_of *)
  match (node_of o).extra with Entries entries -> entries | Plain | Container _ -> assert false

let with_entries refs entries = (* @export with_entries *)
  Obj.repr (node ~extra:(Entries entries) refs 0)

let weak_array ?(set = Weak.set) ?(get = Weak.get) refs count = (* @export weak_array *)
  let table = ref (Weak.create count) and spare = ref (Weak.create (count + 1)) in
  let move () =
    let target = !spare and source = !table in
    let offset = Weak.length target - count in
    Weak.blit source 0 target offset count;
    Weak.blit target offset target 0 count;
    Weak.fill source 0 (Weak.length source) None;
    table := target;
    spare := source
  in
  let put i _ v = set !table i (some v) in
  with_entries refs { count; put; key = Fun.const None; value = (fun i -> get !table i); move }

let set_by_blit table i v = (* @export set_by_blit *)
  let source = Weak.create 1 in
  Weak.fill source 0 1 v;
  Weak.blit source 0 table i 1

(* A custom block is not copied. For any other, the copy must be like the original. *)
let by_copy copy original = (* @export by_copy *)
  match copy with
  | Some it when Obj.tag it = Obj.custom_tag -> copy
  | Some _ | None ->
    let it = original () in
    assert (Option.is_none it || Option.map serial_of copy = Option.map serial_of it);
    it

let get_by_copy table i = (* @export get_by_copy *)
  by_copy (Weak.get_copy table i) (fun () -> Weak.get table i)

module E = Obj.Ephemeron (* @export E *)

(* Each ephemeron has [keys] keys. All but the last are one that lives as long as the table. *)
let ephemerons (* @export ephemerons *)
    ?(get_key = E.get_key) ?(get = E.get_data) ~keys ~fresh refs count =
  let lasting = Obj.repr (ref 0) and last = keys - 1 in
  let create _ = E.create keys in
  let table = Array.init count create and spare = Array.init count create in
  let empty e = E.unset_data e; for at = 0 to last do E.unset_key e at done in
  let put i k v =
    if fresh then table.(i) <- create ();
    empty table.(i);
    if v != null then begin
      for at = 0 to last do E.set_key table.(i) at (if at = last then k else lasting) done;
      E.set_data table.(i) v
    end
  in
  let move_one i source =
    let target = if fresh then create () else spare.(i) in
    E.blit_key source 0 target 0 keys;
    E.blit_data source target;
    empty source;
    table.(i) <- target;
    spare.(i) <- source
  in
  let key i = if E.check_key table.(i) last then get_key table.(i) last else None in
  let value i = if E.check_data table.(i) then get table.(i) else None in
  with_entries refs { count; put; key; value; move = (fun () -> Array.iteri move_one table) }

let key_by_copy e at = (* @export key_by_copy *)
  by_copy (E.get_key_copy e at) (fun () -> E.get_key e at)

let data_by_copy e = (* @export data_by_copy *)
  by_copy (E.get_data_copy e) (fun () -> E.get_data e)

module Identity = struct (* @export Identity *)
  type t = Obj.t

  let equal a b = serial_of a = serial_of b (* it is given copies *)
  let hash = serial_of
end

module Ephemeron_table = Ephemeron.K1.Make (Identity) (* @export Ephemeron_table *)

let ephemeron_table refs count = (* @export ephemeron_table *)
  let table = ref (Ephemeron_table.create 1) and keys = Weak.create count in
  let put i k v =
    Option.iter (Ephemeron_table.remove !table) (Weak.get keys i);
    Weak.set keys i (some k);
    if v != null then Ephemeron_table.replace !table k v
  in
  let value i = Option.map (fun k -> Ephemeron_table.find !table k) (Weak.get keys i) in
  let move () = Ephemeron_table.clean !table in
  with_entries refs { count; put; key = Weak.get keys; value; move }

module Weak_set = Weak.Make (Identity) (* @export Weak_set *)

let interned = Weak_set.create 1 (* @export interned *)

let weak v = (* @export weak *)
  let cell = Weak.create 1 in
  Weak.set cell 0 (Some v);
  cell

(* The manual promises that weak references are cleared by the time that this finaliser runs. *)
let finalise_last v = (* @export finalise_last *)
  let cell = weak v in
  let check () = if Weak.check cell 0 then (prerr_endline "finalise_last ran too early"; exit 2) in
  Gc.finalise_last check v

let () = makes "type weak_array refs weak=values clearing=long" @@ fun { n; j; _ } ->
  weak_array n j

let () = makes "type blitted_weak_array refs weak=values clearing=long" @@ fun { n; j; _ } ->
  weak_array ~set:set_by_blit n j

let () = makes "type copied_weak_array refs weak=values clearing=long" @@ fun { n; j; _ } ->
  weak_array ~get:get_by_copy n j

let () = makes "type ephemerons refs weak=keys clearing=long" @@ fun { n; j; _ } ->
  ephemerons ~keys:1 ~fresh:false n j

let () = makes "type fresh_ephemerons refs weak=keys clearing=long" @@ fun { n; j; _ } ->
  ephemerons ~keys:3 ~fresh:true n j

let () = makes "type copied_ephemerons refs weak=keys clearing=long" @@ fun { n; j; _ } ->
  ephemerons ~get_key:key_by_copy ~get:data_by_copy ~keys:2 ~fresh:false n j

let () = makes "type ephemeron_table refs weak=keys clearing=long" @@ fun { n; j; _ } ->
  ephemeron_table n j

let () = does "store_weak" @@ fun { o; i; k; v; _ } ->
  (entries_of o).put i k v

let () = makes "load_weak" @@ fun { o; i; _ } ->
  or_null ((entries_of o).value i)

let () = makes "load_key" @@ fun { o; i; _ } ->
  or_null ((entries_of o).key i)

let () = makes "weak_root clearing=long" @@ fun { v; _ } ->
  Obj.repr (weak v)

let () = makes "weak_read" @@ fun { o; _ } ->
  or_null (Weak.get (Obj.obj o) 0)

(* What the declarations so far have called types, less those that [keep] turns down. *)
let types_where keep =
  Queue.to_seq declarations |> List.of_seq
  |> List.filter_map (fun (text, _) ->
      match String.split_on_char ' ' text with
      | "type" :: name :: options when keep name options -> Some name
      | _ -> None)
  |> String.concat ","

let weak_tables = types_where (fun _ -> List.mem "clearing=long")

(* A lazy value has no lasting identity. *)
let lasting = "bytes,refs,instance," ^ types_where (fun name _ -> name <> "lazy")
let () = state ("targets " ^ lasting)

let () = does ("action move_entries on=" ^ weak_tables) @@ fun { o; _ } ->
  (entries_of o).move ()

let () = does ("action intern on=" ^ lasting) @@ fun { o; _ } ->
  assert (Weak_set.merge interned o == o && Weak_set.mem interned o)

let () = does ("finalize holders=" ^ lasting) @@ fun { o; f; _ } ->
  Gc.finalise f o

let () = does ("action finalise_last on=" ^ lasting) @@ fun { o; _ } ->
  finalise_last o

let () = does "action finalise_release" @@ fun _ ->
  Gc.finalise_release ()

(* ---- Roots *)

(* A named value is a generational global root. Only C can read one, so a weak reference does. *)
let register v = (* @export register *)
  let name = string_of_int (serial ()) and holder = ref v in
  Callback.register name holder;
  Obj.repr (name, weak holder)

let registration o : string * Obj.t ref Weak.t = Obj.obj o (* @export registration *)

(* A sleeping thread, which has [v] on its stack. It sends that, and is told whether to go on. *)
let keep_on_stack v = (* @export keep_on_stack *)
  let asks = Event.new_channel () and answers = Event.new_channel () in
  let keep () =
    let held = Event.sync (Event.receive answers) in
    while Event.sync (Event.receive asks) do Event.sync (Event.send answers held) done
  in
  let thread = Thread.create keep () in
  Event.sync (Event.send answers v);
  Obj.repr @@ fun go_on ->
  Event.sync (Event.send asks go_on);
  if go_on then Event.sync (Event.receive answers) else (Thread.join thread; null)

let () = makes "root named_value" @@ fun { v; _ } ->
  register v

let () = makes "read named_value" @@ fun { o; _ } ->
  !(Option.get (Weak.get (snd (registration o)) 0))

let () = does "unroot named_value" @@ fun { o; _ } ->
  Callback.register (fst (registration o)) null

(* In OCaml 5 the thread would keep its domain from ending. *)
let () = if before_5 then makes "root thread_stack" @@ fun { v; _ } ->
    keep_on_stack v

let () = if before_5 then makes "read thread_stack" @@ fun { o; _ } ->
    (Obj.obj o : bool -> Obj.t) true

let () = if before_5 then does "unroot thread_stack" @@ fun { o; _ } ->
    ignore ((Obj.obj o : bool -> Obj.t) false)

(* ---- Threads *)

let () = does "thread thread" @@ fun { w; _ } ->
  Thread.join (Thread.create w ())

(* -- OCaml 5 has domains and fibers *)

(* Two domains take turns. One that waits for a job that it gave out does the jobs that it gets. *)
let turns = Array.init 2 (fun _ -> Semaphore.Binary.make false) (* @export turns *)
let side () = if Domain.is_main_domain () then 0 else 1 (* @export side *)
let job : (unit -> unit) option ref = ref None (* @export job *)

let hand_over work = (* @export hand_over *)
  job := work;
  Semaphore.Binary.release turns.(1 - side ())

let rec wait () = (* @export wait *)
  Semaphore.Binary.acquire turns.(side ());
  match !job with None -> () | Some work -> work (); hand_over None; wait ()

let second_domain : unit Domain.t option ref = ref None (* @export second_domain *)

let in_other_domain work = (* @export in_other_domain *)
  if Option.is_none !second_domain then second_domain := Some (Domain.spawn wait);
  hand_over (Some work);
  wait ()

(* The main domain adopts its blocks, ephemerons and finalisers. *)
let end_domain () = (* @export end_domain *)
  match !second_domain with
  | Some domain when Domain.is_main_domain () ->
    second_domain := None;
    hand_over None;
    Domain.join domain
  | Some _ | None -> ()

let () = wake_domain := fun () -> if Option.is_some !second_domain then in_other_domain ignore

let () = does "thread domain" @@ fun { w; _ } ->
  has_one_domain := false; (* @export has_one_domain *)
  in_other_domain w

let () = does "action end_domain" @@ fun _ ->
  end_domain ()

type _ Effect.t += Swap : Obj.t -> Obj.t option Effect.t (* @export Swap *)

(* A suspended fiber, [depth] calls deep, with an item on its stack. Resuming it with [Some] other
   item replaces that, and it always answers with the item that it then has. *)
let fiber depth = (* @export fiber *)
  let open! Effect.Deep in
  let suspended : (Obj.t option, Obj.t) continuation option ref = ref None in
  let rec hold item = hold (Option.value (Effect.perform (Swap item)) ~default:item) in
  let rec descend n = if n = 0 then hold null else Sys.opaque_identity (descend (n - 1)) in
  let effc (type a) : a Effect.t -> ((a, Obj.t) continuation -> Obj.t) option = function
    | Swap item -> Some (fun rest -> suspended := Some rest; item)
    | _ -> None
  in
  ignore (try_with descend depth { effc });
  fun item -> continue (Option.get !suspended) item

let in_fiber work = Effect.Deep.(try_with work () { effc = (fun _ -> None) }) (* @export in_fiber *)

let () = does "thread fiber" @@ fun { w; _ } ->
  in_fiber w

let () = makes "type fibers refs refs=20" @@ fun { n; _ } ->
  of_cells n (fun _ -> fiber (20 * n)) (fun go -> go None) (fun go item -> ignore (go (Some item)))

let contended item = (* @export contended *)
  let make_contended = Atomic.make [@@warning "-26"] in (* until 5.2 has its own *)
  let open! Atomic in
  make_contended item

let () = makes "type contended_atomics refs refs=100" @@ fun { n; _ } ->
  of_cells n contended Atomic.get Atomic.set

(* -- End of what only OCaml 5 has *)

(* ---- The protocol *)

let slots = ref [||]

(* A look visits each object once, and notes by serial number in which look it last did. *)
let last_looks = ref (Array.make 200 0)
let looks = ref 0

let is_first_sight serial =
  if serial >= Array.length !last_looks && serial <= !serials then
    last_looks := Array.append !last_looks (Array.make serial 0);
  !last_looks.(serial) <> !looks && (!last_looks.(serial) <- !looks; true)

let rec add_number text n =
  if n > 9 then add_number text (n / 10);
  Buffer.add_char text (Char.unsafe_chr (48 + (n mod 10)))

let say text letter first second =
  Buffer.add_char text letter; Buffer.add_char text ' ';
  add_number text first; Buffer.add_char text ' ';
  add_number text second; Buffer.add_char text ' '

(* Whether all of some bytes are [byte]. It compares in pieces, since a loop over each is slow. *)
let is_all =
  let piece = Bytes.create 1000 and model = Bytes.create 1000 in
  let rec from bytes at =
    let size = min 1000 (Bytes.length bytes - at) in
    Bytes.blit bytes at piece 0 size;
    size = 0 || (Bytes.equal piece model && from bytes (at + size))
  in
  fun byte bytes start ->
    Bytes.fill piece 0 1000 byte;
    Bytes.fill model 0 1000 byte;
    from bytes start

let say_payload text (bytes, start) =
  let size = Bytes.length bytes - start in
  if size > 0 && is_all (Bytes.get bytes start) bytes start then
    say text 'b' size (Bytes.get_uint8 bytes start)
  else for at = start to start + size - 1 do say text 'b' 1 (Bytes.get_uint8 bytes at) done

let look text first stop deep =
  let found = ref [] in
  let link letter index o =
    if o != null then begin
      say text letter index (serial_of o);
      if (deep || letter = 's') && is_first_sight (serial_of o) then found := o :: !found
    end
  in
  let describe_node ({ serial; cells; extra; _ } : node) =
    match extra with
    | Container { length; load; _ } ->
      say text 'o' serial length;
      for i = 0 to length - 1 do link 'r' i (load i) done
    | Plain | Entries _ ->
      say text 'o' serial (Array.length cells);
      for i = 0 to Array.length cells - 1 do if cells.(i) != null then link 'r' i cells.(i) done;
      match extra with
      | Plain | Container _ -> ()
      | Entries { count; key; value; _ } ->
        for i = 0 to count - 1 do link 'k' i (or_null (key i)); link 'v' i (or_null (value i)) done
  in
  let rec describe_found () =
    match !found with
    | [] -> ()
    | o :: rest ->
      found := rest;
      if Obj.tag o >= Obj.no_scan_tag then say text 'o' (serial_of o) 0
      else describe_node (node_of o);
      say_payload text (payload_of o);
      describe_found ()
  in
  incr looks;
  for slot = first to stop - 1 do link 's' slot !slots.(slot) done;
  describe_found ()

let () = does "slots" @@ fun { n; _ } ->
  slots := resized n !slots

let () = prints "look" @@ fun text { i; j; n; _ } ->
  look text i j (n <> 0)

let earlier = ref (0, 0) (* before a restart *)

let collections { Gc.minor_collections; major_collections; _ } =
  (fst !earlier + minor_collections, snd !earlier + major_collections)

(* The one pace that OCaml promises is that of minor collections: each domain has one minor heap.
   The major heap's is only aimed at. *)
let () = prints "usage minor full phase footprint size percent extra" @@ fun text _ ->
  let { Gc.major_collections; heap_words; minor_words; _ } as stat = Gc.quick_stat () in
  let minor, major = collections stat in
  let add n = add_number text n; Buffer.add_char text ' ' in
  add minor;
  add major;
  Buffer.add_string text (if !sliced_in = major_collections then "sliced " else "unknown ");
  add (heap_words * Sys.word_size / 8);
  add (truncate minor_words);
  add (if !has_one_domain then 100 else 0);
  add_number text (Gc.get ()).Gc.minor_heap_size

(* A case that restarts in the debug runtime goes through its requests again there. The environment
   carries them over, after the numbers of lines written and of collections. *)
let history = "TENURE_OCAML_HISTORY"
let requests = open_in "/dev/fd/3"
let answers = open_out "/dev/fd/4"
let may_restart = ref true (* until the program holds an object *)
let heard = ref [] and written = ref 0
let to_repeat = ref [] and to_skip = ref 0

let receive () =
  match !to_repeat with
  | line :: rest -> to_repeat := rest; line
  | [] ->
    let line = input_line requests in
    if !may_restart then begin
      heard := !heard @ [ line ];
      let minor, major = collections (Gc.quick_stat ()) in
      let counts = List.map string_of_int [ !written; minor; major ] in
      Unix.putenv history (String.concat "\n" (counts @ !heard))
    end;
    line

let send text =
  incr written;
  Buffer.add_char text '\n';
  if !written > !to_skip then (Buffer.output_buffer answers text; flush answers);
  Buffer.clear text

let announce line = output_string answers (line ^ "\n"); flush answers

(* Finalisers run at any allocation, on any domain. Only in this thread, if any, may one serve. *)
let interruptible = ref None
let due = Atomic.make []

let rec enqueue finaliser =
  let others = Atomic.get due in
  if not (Atomic.compare_and_set due others (finaliser :: others)) then enqueue finaliser

type call = { mutable target : int; mutable times : int; mutable collects : bool }

let behaviours = Array.of_seq (Seq.map snd (Queue.to_seq declarations))
let identity = Makes (fun { v; _ } -> v)

let rec serve () =
  let outer = !interruptible and text = Buffer.create 100 in
  let rec answer_from line at =
    let at = perform text line at in
    if at < String.length line then (Buffer.add_char text ';'; answer_from line (at + 1))
  in
  let rec loop = function
    | "" -> ()
    | line -> Buffer.add_string text "= "; answer_from line 0; send text; loop (receive ())
  in
  interruptible := None;
  (try loop (receive ())
   with error -> announce ("raised " ^ Printexc.to_string error); Unix._exit 1);
  interruptible := outer

and finalize number it =
  !slots.(1) <- it;
  announce ("finalize " ^ string_of_int number);
  serve ()

and finaliser number it =
  if !interruptible = Some (Thread.id (Thread.self ())) then finalize number it
  else enqueue (number, it)

(* Makes the call that starts at [start] in the line, and returns where it ends. *)
and perform text line start =
  let at = ref start in
  let next () = if !at < String.length line then line.[!at] else ';' in
  let rec number sum =
    match next () with
    | '0' .. '9' as digit -> incr at; number ((10 * sum) + Char.code digit - 48)
    | _ -> sum
  in
  let behaviour = if next () = '=' then (incr at; identity) else behaviours.(number 0) in
  let given = { o = null; v = null; k = null; i = 0; j = 0; n = 0; b = 0; f = ignore; w = serve } in
  let call = { target = 0; times = 1; collects = false } in
  while next () = ' ' do
    let letter = line.[!at + 1] in
    at := !at + 2;
    let n = number 0 in
    match letter with
    | 'o' -> given.o <- !slots.(n)
    | 'v' -> given.v <- !slots.(n)
    | 'k' -> given.k <- !slots.(n)
    | 'i' -> given.i <- n
    | 'j' -> given.j <- n
    | 'n' -> given.n <- n
    | 'b' -> given.b <- n
    | 'f' -> given.f <- finaliser n
    | 'x' -> call.target <- n
    | 't' -> call.times <- n
    | 'c' -> call.collects <- true
    | _ -> ()
  done;
  (* A function that was given an object may have it half changed, so finalisers wait. *)
  if call.collects && given.o == null then interruptible := Some (Thread.id (Thread.self ()));
  for _ = 1 to call.times do
    match behaviour with
    | Does body -> body given
    | Prints body -> body text given
    | Makes body ->
      let it = body given in
      if call.target <> 0 then (!slots.(call.target) <- it; if it != null then may_restart := false)
  done;
  interruptible := None;
  if !must_wake then (must_wake := false; !wake_domain ());
  while call.collects && Atomic.get due != [] do
    List.iter (fun (number, it) -> finalize number it) (List.rev (Atomic.exchange due []))
  done;
  if call.target <> 0 then Buffer.add_char text (if !slots.(call.target) == null then '0' else '1');
  !at

(* OCaml has its own numbers for the signals that it knows. *)
let number_of_signal signal =
  Sys.[ (sigill, 4); (sigabrt, 6); (sigbus, 7); (sigfpe, 8); (sigkill, 9); (sigsegv, 11) ]
  |> List.assoc_opt signal |> Option.value ~default:(abs signal)

(* Each case has a child of its own. *)
let rec serve_cases () =
  match Unix.fork () with
  | 0 -> Gc.full_major (); announce "ready"; serve (); Unix._exit 0
  | child ->
    match snd (Unix.waitpid [] child) with
    | Unix.WEXITED 0 -> serve_cases ()
    | Unix.WEXITED status -> announce ("died " ^ string_of_int status)
    | Unix.WSIGNALED signal | Unix.WSTOPPED signal ->
      announce ("died -" ^ string_of_int (number_of_signal signal))

let () =
  Sys.set_signal Sys.sigpipe Sys.Signal_default;
  match Option.map (String.split_on_char '\n') (Sys.getenv_opt history) with
  | Some (written :: minor :: major :: lines) ->
    to_skip := int_of_string written;
    earlier := (int_of_string minor, int_of_string major);
    to_repeat := lines;
    serve ();
    Unix._exit 0
  | Some _ | None ->
    Queue.iter (fun (text, _) -> announce text) declarations;
    serve_cases ()
