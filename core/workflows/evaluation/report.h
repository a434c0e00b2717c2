#pragma once

#include "core/workflows/evaluation/evaluation.h"

namespace ef {

/// The first method's figures stand at the top level; "methods" has those of all.
QJsonObject toJson(const Evaluation& evaluation);

/// One long table: section, method, item, measure, value.
QByteArray toCsv(const Evaluation& evaluation);

/// How often each person (first) was taken for each (second). Photos without a face are left out.
std::map<std::pair<int, int>, int> computeConfusionMatrix(const Evaluation& evaluation, const MethodResult& result);

QString formatSampleSizes(const Evaluation& evaluation);
/// The settings that the results depend on, in one line.
QString formatSettings(const Evaluation& evaluation);
/// For an evaluation whose trainingOverlapCount is not 0.
QString formatOverlapWarning(const Evaluation& evaluation);

} // namespace ef
