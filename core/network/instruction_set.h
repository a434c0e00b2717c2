#pragma once

namespace ef {

enum class InstructionSet { Baseline, Avx2, Avx512 };

/// The widest one that this processor supports. It supports every narrower one too.
inline InstructionSet detectInstructionSet()
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return __builtin_cpu_supports("avx512f") ? InstructionSet::Avx512 : InstructionSet::Avx2;
#endif
    return InstructionSet::Baseline;
}

} // namespace ef
