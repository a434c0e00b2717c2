#pragma once

#include "core/network/instruction_set.h"

#include <array>
#include <cstring>

namespace ef {

template <int LaneCount>
struct Simd {
    using Vector [[gnu::vector_size(LaneCount * sizeof(float))]] = float;

    /// Stores max(value, floor). A vector comparison would be compiled lane by lane, for the baseline instruction set.
    [[gnu::always_inline]] static void storeMaximum(float* output, const Vector& value, float floor)
    {
        std::array<float, LaneCount> lanes;
        std::memcpy(lanes.data(), &value, sizeof(Vector));
        const float* values = lanes.data();
#pragma omp simd
        for (int lane = 0; lane < LaneCount; ++lane)
            output[lane] = values[lane] > floor ? values[lane] : floor;
    }

    /// output = max(output + value, floor)
    [[gnu::always_inline]] static void accumulateMaximum(float* output, const Vector& value, float floor)
    {
        Vector previous;
        std::memcpy(&previous, output, sizeof(Vector));
        storeMaximum(output, previous + value, floor);
    }

    /// sums[row] += inputs[row][begin to end] x filters, whose rows are two vectors wide and `stride` values apart.
    template <int RowCount>
    [[gnu::always_inline]] static void accumulateProducts(Vector (&sums)[RowCount][2], const float* const* inputs,
                                                          std::ptrdiff_t begin, std::ptrdiff_t end,
                                                          const float* filters, std::ptrdiff_t stride)
    {
        for (std::ptrdiff_t offset = begin; offset < end; ++offset, filters += stride) {
            Vector low;
            Vector high;
            std::memcpy(&low, filters, sizeof(Vector));
            std::memcpy(&high, filters + LaneCount, sizeof(Vector));
#pragma GCC unroll 8
            for (int row = 0; row < RowCount; ++row) {
                sums[row][0] += inputs[row][offset] * low;
                sums[row][1] += inputs[row][offset] * high;
            }
        }
    }
};

// Separate functions rather than target_clones, because a kernel's tile shape depends on the register file.
#ifdef __x86_64__
[[gnu::target("avx512f")]] void runWithAvx512(const auto& run)
{
    runKernel<16>(run);
}

[[gnu::target("avx2,fma")]] void runWithAvx2(const auto& run)
{
    runKernel<8>(run);
}
#endif

/// Calls runKernel<LaneCount>(run), which must be always inlined and declared in the namespace of the run's type.
void dispatchKernel(const auto& run, [[maybe_unused]] InstructionSet instructionSet)
{
#ifdef __x86_64__
    if (instructionSet == InstructionSet::Avx512)
        return runWithAvx512(run);
    if (instructionSet == InstructionSet::Avx2)
        return runWithAvx2(run);
#endif
    runKernel<4>(run);
}

} // namespace ef
