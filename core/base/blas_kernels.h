#pragma once

namespace ef {

/// OpenBLAS uses its SSE3 kernels, which are several times slower, on a processor that is newer than itself. This
/// selects them by the processor's features instead. No other thread may be using OpenBLAS.
void selectBlasKernels();

} // namespace ef
