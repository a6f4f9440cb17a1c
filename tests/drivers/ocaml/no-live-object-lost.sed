# Array.blit loses what it copies.
s/^  Array\.blit \[\| v \|\] 0 \(cells_of o\) i 1$/  Array.blit [| Fun.const null v |] 0 (cells_of o) i 1/
