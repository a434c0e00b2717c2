#pragma once

#include "core/workflows/identify.h"

namespace ef::ui {

/// The names of the methods that satisfy `predicate`, as "a, b and c".
QString formatMethodNames(const std::function<bool(Method)>& predicate);

/// The name, or the verdict with the nearest person.
QString formatShortAnswer(const Identification& result);

} // namespace ef::ui
