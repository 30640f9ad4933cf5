# Fails if a stepping kernel passes its budget in the compiler's resource report for the H100, or if
# any kernel has no launch bounds. Needs NVCC, FLAGS and SOURCE_DIR; runs without a GPU.

# The mangled name's pattern, the most registers, and the most bytes spilled. The register counts
# are all that the launch bounds leave. Four levels fill them, so some toolkits spill a few words.
set(budgets
  "step_tilesIfLi4ELb0:168:32" "step_tilesIdLi4ELb0:168:32"
  "step_tilesIfLi2ELb1:168:0" "step_tilesIdLi2ELb1:168:0"
  "step_tilesIfLi2ELb0:168:0" "step_tilesIdLi2ELb0:168:0"
  "step_tilesIfLi1:168:0" "step_tilesIdLi1:168:0"
  "step_sectorsI[^ ]*E0Ef:96:0" "step_sectorsI[^ ]*E0Ed:128:0"
  "step_sectorsI[^ ]*E1Ef:96:0" "step_sectorsI[^ ]*E1Ed:128:0"
  "step_splitI[^ ]*E0EfLb0:80:0" "step_splitI[^ ]*E0EdLb0:96:0"
  "step_splitI[^ ]*E0EfLb1:96:0" "step_splitI[^ ]*E0EdLb1:96:0"
  "step_splitI[^ ]*E1Ef:80:0" "step_splitI[^ ]*E1Ed:96:0")

file(GLOB sources ${SOURCE_DIR}/solver/cuda/*.cu)
separate_arguments(FLAGS)
foreach(source IN LISTS sources)
  file(STRINGS ${source} kernels REGEX "__global__")
  list(FILTER kernels EXCLUDE REGEX "__launch_bounds__")
  if(kernels)
    message(SEND_ERROR "${source} has a kernel without launch bounds: ${kernels}")
  endif()
  execute_process(
    COMMAND ${NVCC} -std=c++20 ${FLAGS} -I${SOURCE_DIR} -arch=sm_90 -cubin --resource-usage
            ${source} -o kernel_budgets.cubin
    ERROR_VARIABLE part OUTPUT_VARIABLE part COMMAND_ERROR_IS_FATAL ANY)
  string(APPEND report "${part}")
endforeach()

string(REGEX MATCHALL "properties for [^\n]*step_" stepping_kernels "${report}")
list(LENGTH stepping_kernels found)
list(LENGTH budgets stated)
if(NOT found EQUAL stated)
  message(SEND_ERROR "there are ${found} stepping kernels and ${stated} budgets")
endif()

foreach(budget IN LISTS budgets)
  string(REPLACE ":" ";" budget "${budget}")
  list(POP_FRONT budget name most_registers most_spilled)
  # The stack frame holds the spills, and also any array that could not stay in registers.
  if(NOT report MATCHES "properties for [^\n]*${name}[^\n]*\n +([0-9]+) bytes stack[^\n]*\n[^\n]*Used ([0-9]+) reg")
    message(SEND_ERROR "${name} is not in the report")
  elseif(CMAKE_MATCH_2 GREATER most_registers OR CMAKE_MATCH_1 GREATER most_spilled)
    message(SEND_ERROR "${name} takes ${CMAKE_MATCH_2} registers and spills ${CMAKE_MATCH_1} bytes; "
                       "its budget is ${most_registers} and ${most_spilled}")
  else()
    message(STATUS "${name}: ${CMAKE_MATCH_2} registers, ${CMAKE_MATCH_1} bytes spilled")
  endif()
endforeach()
