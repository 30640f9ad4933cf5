// Compiled once for each instruction set, which CURLWAVE_INSTRUCTION_SET names.

#include "solver/cpu/kernels.hpp"

#include "solver/cpu/row_step.hpp"
#include "solver/step/state_access.hpp"

#ifdef CURLWAVE_SIMD
#include "solver/cpu/simd_pack.hpp"
#else
#include "solver/step/pack.hpp"
#endif

namespace curlwave::cpu {
namespace {

#ifdef CURLWAVE_SIMD
template <class Real>
using Lanes = SimdPack<Real>;
#else
template <class Real>
using Lanes = Pack<Real>;
#endif

template <Field kField, class Real>
void step_rows(const PlanView<Real>& plan, Real* state, Rows rows, int step) {
  for (int y = rows.y.begin; y < rows.y.end; ++y)
    RowStep<Lanes<Real>>{plan, state, y, rows.z, step}.template take<kField>();
}

template <class Real>
void step_both(const PlanView<Real>& plan, Real* state, Rows rows, int step) {
  for (int y = rows.y.begin; y < rows.y.end; ++y)
    RowStep<Lanes<Real>>{plan, state, y, rows.z, step}.take_both();
}

template <class Real>
void resolve_rows(const PlanView<Real>& plan, Real* state, Rows rows, int /*step*/) {
  const Range junctions = plan.interfaces.junctions.in_rows(rows.y, rows.z, plan.layout.extent[1]);
  for (int i = junctions.begin; i < junctions.end; ++i) resolve_junction(plan, state, i);
}

template <class Real>
void settle_rows(const PlanView<Real>& plan, Real* state, Rows rows, int step) {
  const Range nodes = plan.interfaces.nodes.in_rows(rows.y, rows.z, plan.layout.extent[1]);
  for (int i = nodes.begin; i < nodes.end; ++i) settle_node(plan, state, i, step);
}

template <class Real>
void add_scaled(const Real* values, Real factor, int count, Real* sums) {
#pragma omp simd
  for (int i = 0; i < count; ++i) sums[i] += factor * values[i];
}

template <class Real>
void weigh_rows(const PlanView<Real>& plan, const Real* state, Rows rows, double* sums) {
  for (int y = rows.y.begin; y < rows.y.end; ++y) {
    for (int x = 0; x < plan.layout.fields.cells[0].end; x += Lanes<Real>::kLanes) {
      add_energy<Lanes<Real>>(plan, state, x, y, rows.z, sums + x);
    }
  }
}

}  // namespace

template <class Real, InstructionSet kSet>
Kernels<Real> compiled_kernels() {
  return {Lanes<Real>::kLanes, {step_rows<kE, Real>, step_rows<kH, Real>},
          step_both<Real>,     resolve_rows<Real>,
          settle_rows<Real>,   add_scaled<Real>,
          weigh_rows<Real>};
}

template Kernels<float> compiled_kernels<float, InstructionSet::CURLWAVE_INSTRUCTION_SET>();
template Kernels<double> compiled_kernels<double, InstructionSet::CURLWAVE_INSTRUCTION_SET>();

}  // namespace curlwave::cpu
