tenure_test(text_test SOURCES binary_test.cpp flags_test.cpp listing_test.cpp log_test.cpp
                              round_trip_test.cpp scenario_test.cpp
            LIBRARIES tenure::java rapidcheck)
