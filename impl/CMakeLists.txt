tenure_library(impl allocation.cpp card_table.cpp collection.cpp compact.cpp config.cpp
               failed_promotion.cpp generations.cpp heap.cpp mapping.cpp mark.cpp minor.cpp
               rules.cpp tenuring.cpp)
