#include "core/base/blas_kernels.h"

#include <QtGlobal>

#include <cblas.h>
#include <opencv2/core/utility.hpp>

#include <string_view>

// Only builds of OpenBLAS for several processors define them.
extern "C" [[gnu::weak]] void gotoblas_dynamic_init();
extern "C" [[gnu::weak]] void gotoblas_dynamic_quit();

namespace ef {

void selectBlasKernels()
{
    constexpr auto variable = "OPENBLAS_CORETYPE";
    if (gotoblas_dynamic_init == nullptr || qEnvironmentVariableIsSet(variable) ||
        std::string_view(openblas_get_corename()) != "Prescott" || !cv::checkHardwareSupport(CV_CPU_AVX2) ||
        !cv::checkHardwareSupport(CV_CPU_FMA3))
        return;
    qputenv(variable, cv::checkHardwareSupport(CV_CPU_AVX512_SKX) ? "SkylakeX" : "Haswell");
    gotoblas_dynamic_quit();
    gotoblas_dynamic_init();
    qunsetenv(variable);
}

} // namespace ef
