#pragma once

#include "core/engine/video_player.h"
#include "ui/pages/live/timeline_view.h"
#include "ui/session.h"
#include "ui/widgets/widget_factory.h"

#include <QPointer>

namespace ef::ui {

/// Analyses the open video on request, and shows and exports who appears when.
class TimelinePanel : public QWidget {
    Q_OBJECT

public:
    explicit TimelinePanel(Session& session);

    /// `player` plays `path`. The panel is hidden while it is null.
    void setVideo(VideoPlayer* player, const QString& path);

private:
    void analyseVideo();
    void showTimeline(const Timeline& timeline);
    void showState();
    void exportTimeline();

    Engine& m_engine;
    QPointer<VideoPlayer> m_player;
    QString m_path;
    std::weak_ptr<const Library> m_requestedLibrary;
    std::weak_ptr<const Library> m_analysedLibrary; ///< The one that the timeline on show is named by.
    TimelineView* m_view = new TimelineView;
    QLabel* m_status = assignObjectName(createWrappedLabel(), "timelineStatusLabel");
    QPushButton* m_analyse =
        assignObjectName(createButton(tr("Analyse"), this, &TimelinePanel::analyseVideo), "analyseButton");
    QPushButton* m_export =
        assignObjectName(createButton(tr("Export CSV…"), this, &TimelinePanel::exportTimeline), "timelineExportButton");
    Request m_request;
};

} // namespace ef::ui
