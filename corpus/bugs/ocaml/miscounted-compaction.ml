(* Compaction frees the garbage in the pools that it empties, but still counts that as live. The
   debug runtime asserts that the count is right, and stops if this OCaml has the bug.

     ocaml miscounted-compaction.ml *)
let () =
  if Sys.runtime_variant () <> "d" then
    let again = Filename.quote_command "ocamlrund" [ Sys.executable_name; Sys.argv.(0) ] in
    exit (Sys.command ("OCAMLRUNPARAM=v=0,V=1 " ^ again))

let kept = Array.init 20_000 (fun i -> Some (ref i))

(* Some more die after each cycle, so that the last cycle of a compaction has garbage too. *)
let () =
  let cycles = ref 0 in
  let thin () =
    incr cycles;
    Array.iteri (fun i _ -> if i mod 10 < !cycles then kept.(i) <- None) kept
  in
  ignore (Gc.create_alarm thin);
  Gc.compact ();
  Gc.compact ();
  Gc.full_major ()
