find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(curlwave_tests
  solver/same_bits_test.cpp
  support/recording.cpp
  support/scenes.cpp
  support/schedules.cpp)
target_link_libraries(curlwave_tests PRIVATE curlwave_solver GTest::gtest_main)
