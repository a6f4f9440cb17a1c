(* Obj.Ephemeron.blit_data marks the data on behalf of no domain, and so crashes if the present cycle
   has not marked that yet. Crashes if this OCaml does that.

     ocaml blitted-data.ml *)
let () =
  let source = Obj.Ephemeron.create 0 and target = Obj.Ephemeron.create 0 in
  let held = Array.init 1000 (fun i -> [ ref i ]) in
  Gc.full_major ();
  Obj.Ephemeron.set_data source (Obj.repr (List.hd held.(500)));
  Obj.Ephemeron.blit_data source target
