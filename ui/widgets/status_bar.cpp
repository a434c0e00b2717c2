#include "ui/widgets/status_bar.h"

#include "ui/widgets/dialogs.h"
#include "ui/widgets/widget_factory.h"

#include <QProgressBar>
#include <QStyle>

namespace ef::ui {

StatusBar::StatusBar()
{
    m_progress = createContainer(
        createRow({m_stage,
                   {m_bar, 1},
                   m_timeLeft,
                   assignObjectName(createButton(tr("Cancel"), this, &StatusBar::cancelRequested), "cancelButton")}));
    m_message = createContainer(
        createRow({{m_text, 1}, m_detailsButton, createButton(tr("Dismiss"), this, &StatusBar::dismiss)}, 8));
    m_bar->setTextVisible(false);
    m_timeLeft->setMinimumWidth(110);
    m_progress->setProperty("role", "notice");
    for (QWidget* panel : {m_progress, m_message}) {
        panel->layout()->setContentsMargins(standardGap, smallGap, smallGap, smallGap);
        panel->hide();
    }
    setLayout(createColumn({m_progress, m_message}, smallGap));
    layout()->setContentsMargins(0, smallGap, 0, 0);
    m_showDelayTimer.setSingleShot(true);
    m_dismissTimer.setSingleShot(true);
    connect(&m_showDelayTimer, &QTimer::timeout, m_progress, &QWidget::show);
    connect(&m_dismissTimer, &QTimer::timeout, this, &StatusBar::dismiss);
}

void StatusBar::showProgress(const Progress& progress)
{
    if (m_progress->isHidden() && !m_showDelayTimer.isActive())
        m_showDelayTimer.start(150);
    if (progress.stage != m_stage->text() || progress.completedCount < m_initialCount) {
        m_stage->setText(progress.stage);
        m_stageClock.start();
        m_initialCount = progress.completedCount;
        m_timeLeft->clear();
    }
    m_bar->setRange(0, progress.totalCount);
    m_bar->setValue(progress.completedCount);
    if (progress.completedCount > m_initialCount && progress.totalCount > 0 && m_stageClock.elapsed() > 400) {
        const qint64 seconds = m_stageClock.elapsed() * (progress.totalCount - progress.completedCount) /
                                   (progress.completedCount - m_initialCount) / 1000 +
                               1;
        m_timeLeft->setText(seconds < 90 ? tr("About %1 s left").arg(seconds)
                                         : tr("About %1 min left").arg((seconds + 30) / 60));
    }
}

void StatusBar::endProgress()
{
    m_showDelayTimer.stop();
    m_progress->hide();
    m_stage->clear();
    m_bar->setRange(0, 1); // A bar of no length would go on animating.
}

void StatusBar::showMessage(const char* role, const QString& text, const QStringList& details)
{
    m_dismissTimer.stop();
    m_text->setText(text);
    m_details = details;
    m_detailsButton->setVisible(!details.isEmpty());
    m_message->setProperty("role", role);
    style()->unpolish(m_message);
    style()->polish(m_message);
    m_message->show();
}

void StatusBar::showNotice(const QString& text, const QStringList& details)
{
    showMessage("notice", text, details);
    if (details.isEmpty())
        m_dismissTimer.start(10'000);
}

void StatusBar::showError(const QString& text)
{
    showMessage("error", text, {});
}

void StatusBar::showDetails()
{
    showList(this, tr("Skipped files"), m_details);
}

void StatusBar::dismiss()
{
    m_message->hide();
    m_text->clear();
}

} // namespace ef::ui
