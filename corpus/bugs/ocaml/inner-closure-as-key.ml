(* The marker takes an ephemeron's key for dead if it is any but the first of some mutually
   recursive functions. The data is then freed, yet stays in the ephemeron. Crashes or exits with 1
   if this OCaml does that.

     ocaml inner-closure-as-key.ml *)
module Table = Ephemeron.K1.Make (struct
    type t = unit -> int

    let equal = ( == )
    let hash _ = 0
  end)

let inner_closure n =
  let rec first () = if n = 0 then 0 else second ()
  and second () = first () in
  second

let () =
  let key = inner_closure (Random.int 1) and table = Table.create 1 in
  Table.add table key (Bytes.make 20 'a');
  Gc.full_major ();
  let others = List.init 10_000 (fun _ -> Bytes.make 20 'b') in
  Gc.minor ();
  let is_intact = Table.find table key = Bytes.make 20 'a' in
  ignore (Sys.opaque_identity others);
  exit (if is_intact then 0 else 1)
