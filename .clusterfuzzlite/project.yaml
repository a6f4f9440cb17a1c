language: c++
base_os_version: ubuntu-24-04
# Only libFuzzer calls Tenure's mutator and reads its counters.
fuzzing_engines: [libfuzzer]
sanitizers: [address, undefined]
# For OSS-Fuzz, put this project's git URL and your address here.
main_repo: https://example.com/tenure.git
primary_contact: you@example.com
