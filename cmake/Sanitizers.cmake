# How a subject is built for fuzzing. Tracing comparisons as well would triple the cost of a run and
# teach a structure-aware mutator nothing.
set(TENURE_SANITIZE_OPTIONS -fsanitize=address,undefined -fno-sanitize-recover=all
    -fno-omit-frame-pointer -fsanitize-coverage=inline-8bit-counters,pc-table
    CACHE INTERNAL "")
set(TENURE_FUZZER_LINK_OPTIONS -fsanitize=fuzzer,address,undefined CACHE INTERNAL "")
