# A finaliser goes on a box around its object.
s/^  Gc\.finalise f o$/  Gc.finalise (fun box -> f !box) (ref o)/
