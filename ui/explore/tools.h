#pragma once

#include "core/subspace/rendering.h"
#include "core/subspace/subspace_operations.h"
#include "ui/page.h"
#include "ui/widgets/image_view.h"

namespace ef::ui {

View* createStepsTool(Session& session);
View* createPcaTool(Session& session);
View* createProjectTool(Session& session);
View* createPairsTool(Session& session);
View* createEditTool(Session& session);
View* createGenerateTool(Session& session);
View* createMorphTool(Session& session);
View* createMapTool(Session& session);
View* createCompressTool(Session& session);
View* createRepairTool(Session& session);
View* createFinderTool(Session& session);

} // namespace ef::ui
