find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_path(SPECTRA_INCLUDE_DIR Spectra/GenEigsSolver.h REQUIRED)

if(CURLWAVE_SANITIZE)
  add_compile_options(-O1)  # only the solver runs for long enough to repay it
endif()

add_library(curlwave_solver STATIC
  analysis/far_field.cpp
  analysis/gatherer.cpp
  analysis/harmonic_inversion.cpp
  analysis/lumped_port_waves.cpp
  analysis/material_map.cpp
  analysis/mode_port_waves.cpp
  analysis/patch.cpp
  analysis/phasors.cpp
  analysis/pole_fit.cpp
  analysis/power_spectra.cpp
  analysis/sampler.cpp
  analysis/source_power.cpp
  base/text.cpp
  cpu/cpu_schedule.cpp
  cpu/dispatch.cpp
  cpu/sweep.cpp
  cpu/traversal.cpp
  cuda/support.cpp
  plan/axis_coefficients.cpp
  plan/dispersion.cpp
  plan/fixed_planes.cpp
  plan/frame_parts.cpp
  plan/graded_tables.cpp
  plan/grading.cpp
  plan/grid.cpp
  plan/halo.cpp
  plan/lattice.cpp
  plan/layout.cpp
  plan/mesh/averaging.cpp
  plan/mesh/geometry.cpp
  plan/mesh/interface_mesher.cpp
  plan/mesh/lumped_port.cpp
  plan/mesh/media.cpp
  plan/mesh/placement.cpp
  plan/mesh/slab_mesher.cpp
  plan/modes/cross_section.cpp
  plan/modes/dissection.cpp
  plan/modes/mode_solver.cpp
  plan/modes/port_mode.cpp
  plan/modes/sparse_eigen.cpp
  plan/plan.cpp
  plan/repair_zone.cpp
  plan/share.cpp
  plan/side_state.cpp
  plan/sources/beam.cpp
  plan/sources/mode_source.cpp
  plan/sources/plane_wave.cpp
  plan/sources/signals.cpp
  plan/sources/sites.cpp
  plan/sources/total_field.cpp
  plan/spectra.cpp
  plan/tile_tasks.cpp
  plan/tiled_poles.cpp
  plan/tiles.cpp
  ranks/follower.cpp
  ranks/halo_exchange.cpp
  ranks/orders.cpp
  ranks/shared_state.cpp
  run/diagnosis.cpp
  run/execution.cpp
  run/initial_field.cpp
  run/lumped_port_validation.cpp
  run/memory_need.cpp
  run/mode_port_validation.cpp
  run/monitor_validation.cpp
  run/object_validation.cpp
  run/refine_validation.cpp
  run/repeatability.cpp
  run/simulation.cpp
  run/slab.cpp
  run/state_transfer.cpp
  run/time_loop.cpp
  run/timetable.cpp
  run/validation.cpp
  run/wave_validation.cpp
  scene/closed_surface.cpp
  scene/material.cpp
  scene/outline.cpp
  scene/prism.cpp
  scene/rotation.cpp
  scene/scene.cpp
  scene/shape.cpp
  scene/surface_cut.cpp
  scene/surface_edges.cpp
  scene/surface_index.cpp
  scene/surface_orientation.cpp
  scene/triangle_mesh.cpp
  scene/waveform.cpp)
target_include_directories(curlwave_solver PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(curlwave_solver SYSTEM PRIVATE ${SPECTRA_INCLUDE_DIR})
target_link_libraries(curlwave_solver PUBLIC fmt::fmt PRIVATE Eigen3::Eigen OpenMP::OpenMP_CXX)
# Eigen's own threads would make its sums depend on their number.
target_compile_definitions(curlwave_solver PRIVATE EIGEN_DONT_PARALLELIZE)

# The CPU's loops are compiled once for each instruction set, and chosen at run time.
function(add_cpu_kernels set)
  add_library(curlwave_cpu_${set} OBJECT cpu/kernels.cpp)
  target_include_directories(curlwave_cpu_${set} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(curlwave_cpu_${set} PRIVATE CURLWAVE_INSTRUCTION_SET=k${set})
  target_sources(curlwave_solver PRIVATE $<TARGET_OBJECTS:curlwave_cpu_${set}>)
  target_compile_options(curlwave_cpu_${set} PRIVATE -fopenmp-simd)
  if(ARGN)
    target_compile_options(curlwave_cpu_${set} PRIVATE ${ARGN})
    target_compile_definitions(curlwave_cpu_${set} PRIVATE CURLWAVE_SIMD)
    target_include_directories(curlwave_cpu_${set} SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR})
  endif()
endfunction()

add_cpu_kernels(Portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)
  add_cpu_kernels(Avx2 -march=haswell -maes)
  add_cpu_kernels(Avx512 -march=skylake-avx512 -mprefer-vector-width=512)
endif()

if(CURLWAVE_HAS_CUDA)
  target_sources(curlwave_solver PRIVATE
    cuda/blocked.cu
    cuda/capabilities.cu
    cuda/check.cpp
    cuda/cuda_schedule.cpp
    cuda/device_halo.cpp
    cuda/devices.cpp
    cuda/gauge_sums.cpp
    cuda/inboxes.cpp
    cuda/memory.cpp
    cuda/repair.cu
    cuda/split.cu
    cuda/state.cu
    cuda/trips.cpp)
  target_link_libraries(curlwave_solver PRIVATE CUDA::cudart_static)
else()
  target_sources(curlwave_solver PRIVATE cuda/absent.cpp)
endif()
share_headers(curlwave_solver)
