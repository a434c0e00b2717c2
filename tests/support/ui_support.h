#pragma once

#include "core/subspace/rendering.h"
#include "tests/support/app_driver.h"
#include "tests/support/core_support.h"
#include "ui/widgets/image_view.h"

#include <QtWidgets>

namespace ef::test {

/// In grey levels.
inline double computeMaxDifference(const QImage& a, const QImage& b)
{
    return cv::norm(toBgr(a), toBgr(b), cv::NORM_INF);
}

} // namespace ef::test
