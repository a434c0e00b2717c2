#include "ui/pages/live/timeline_panel.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/engine/live_queries.h"
#include "ui/widgets/dialogs.h"

#include <QFileInfo>

namespace ef::ui {

TimelinePanel::TimelinePanel(Session& session)
    : m_engine(session.getEngine()), m_request(session.getAnalysisService(), Request::Kind::LongTask)
{
    QBoxLayout* header =
        createRow({createLabel(tr("Who appears when"), TextStyle::Heading), {m_status, 1}, m_export, m_analyse}, 8);
    setLayout(createColumn({createCard(createColumn({header, m_view}, smallGap))}));
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    // A click leaves the focus, and so the space bar, with the picture.
    m_analyse->setFocusPolicy(Qt::TabFocus);
    m_export->setFocusPolicy(Qt::TabFocus);
    connect(&m_engine, &Engine::documentChanged, this, &TimelinePanel::showState);
    connect(&session.getAnalysisService(), &AnalysisService::workingChanged, m_analyse, &QWidget::setDisabled);
}

void TimelinePanel::setVideo(VideoPlayer* player, const QString& path)
{
    m_request.cancel();
    m_player = player;
    m_path = path;
    showTimeline({});
    setVisible(player != nullptr);
    if (player == nullptr)
        return;
    connect(m_view, &TimelineView::seekRequested, player, &VideoPlayer::seek);
    connect(player, &VideoPlayer::positionChanged, m_view, [this] { m_view->setPosition(m_player->getPosition()); });
}

void TimelinePanel::analyseVideo()
{
    // Playback would take half of the processor.
    m_player->pause();
    m_requestedLibrary = m_engine.getState().library;
    m_request.submit(createTimelineQuery(m_engine.getModels(), m_path), this, &TimelinePanel::showTimeline);
}

void TimelinePanel::showTimeline(const Timeline& timeline)
{
    m_analysedLibrary = m_requestedLibrary;
    m_view->setTimeline(timeline);
    showState();
}

void TimelinePanel::showState()
{
    const Timeline& timeline = m_view->getTimeline();
    const bool isAnalysed = timeline.duration > VideoTime();
    m_view->setVisible(!timeline.rows.empty());
    m_export->setVisible(!timeline.rows.empty());
    m_analyse->setText(isAnalysed ? tr("Analyse again") : tr("Analyse"));
    m_analyse->setAccessibleName(m_analyse->text());
    if (!isAnalysed)
        m_status->setText(tr("Search the whole video for people."));
    else if (timeline.rows.empty())
        m_status->setText(tr("No face was found."));
    else if (m_analysedLibrary.lock() != m_engine.getState().library)
        m_status->setText(tr("The library has changed since."));
    else
        m_status->setText(tr("%1. Click to go there.").arg(formatCount(getElementCount(timeline.rows), Noun::Person)));
}

void TimelinePanel::exportTimeline()
{
    promptForSavePath(this, tr("%1 timeline").arg(QFileInfo(m_path).completeBaseName()), {tr("CSV table (*.csv)")},
                      [csv = encodeTimelineCsv(m_view->getTimeline())](const QString& path) {
                          writeOutputFile(path, OutputFormat::Csv, csv);
                      });
}

} // namespace ef::ui
