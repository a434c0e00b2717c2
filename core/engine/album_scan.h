#pragma once

#include "core/engine/editor.h"

namespace ef {

/// Lists the album. The report's continuation reads it into the document a batch at a time, grouping as it goes.
OperationReport startAlbumScan(const QString& directory, const Document& document, const TaskContext& task);

} // namespace ef
