#include "ui/explore/explore_page.h"

#include "ui/explore/tools.h"
#include "ui/widgets/dialogs.h"

#include <QTabWidget>

namespace ef::ui {

ExplorePage::ExplorePage(Session& session) : Page(session)
{
    auto* tabs = assignNames(new QTabWidget, "toolTabs", tr("Tools"));
    tabs->addTab(createStepsTool(session), tr("Every step"));
    tabs->addTab(createPcaTool(session), tr("How PCA works"));
    tabs->addTab(createProjectTool(session), tr("Project"));
    tabs->addTab(createPairsTool(session), tr("Pairs"));
    tabs->addTab(createEditTool(session), tr("Edit"));
    tabs->addTab(createGenerateTool(session), tr("Generate"));
    tabs->addTab(createMorphTool(session), tr("Morph"));
    tabs->addTab(createMapTool(session), tr("Map"));
    tabs->addTab(createCompressTool(session), tr("Compress"));
    tabs->addTab(createRepairTool(session), tr("Repair"));
    tabs->addTab(createFinderTool(session), tr("Find faces"));
    ValueSlider* components = createComponentSlider(session);
    components->setFixedWidth(380);
    QPushButton* open = createOpenPhotoButton();
    buildPageLayout(tr("Explore"), tr("Pick a face below, or drop in any photo."), createRow({components, open}),
                    createColumn({{createCard(createColumn({tabs})), 1}, createFaceStrip(session)}));
}

} // namespace ef::ui
