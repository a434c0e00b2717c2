#pragma once

#include "core/subspace/finder/cells.h"
#include "core/subspace/finder/finder_model.h"

namespace ef {

struct ScoredWindow {
    cv::Point position;
    float logLikelihoodRatio = 0;
};

struct WindowScan {
    Matrix prefilterScores;               ///< The prefilter score at every position.
    std::vector<ScoredWindow> candidates; ///< The windows with the highest prefilter scores, scored by the mixtures.
};

/// Prefilters every window, and scores the best `fraction` of them with the mixtures.
WindowScan scanWindows(const CellMap& cells, const FinderModel& model, double fraction);

} // namespace ef
