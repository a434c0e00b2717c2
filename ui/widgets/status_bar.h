#pragma once

#include "core/base/task_context.h"
#include "ui/widgets/widget_factory.h"

#include <QElapsedTimer>
#include <QProgressBar>
#include <QTimer>
#include <QWidget>

namespace ef::ui {

/// Progress and messages along the bottom of the window, so that no dialog is ever in the way.
class StatusBar : public QWidget {
    Q_OBJECT

public:
    StatusBar();

public slots:
    void showProgress(const ef::Progress& progress);
    void endProgress();
    /// It goes away by itself, unless it has details.
    void showNotice(const QString& text, const QStringList& details = {});
    void showError(const QString& text);
    void dismiss();

signals:
    void cancelRequested();

private:
    void showDetails();
    void showMessage(const char* role, const QString& text, const QStringList& details);

    QLabel* m_stage = createLabel();
    QProgressBar* m_bar = assignNames(new QProgressBar, "progressBar", tr("Progress"));
    QLabel* m_timeLeft = createLabel({}, TextStyle::Muted);
    QWidget* m_progress = nullptr;
    QLabel* m_text = assignNames(createWrappedLabel({}, TextStyle::Body), "messageLabel", tr("Message"));
    QPushButton* m_detailsButton = createButton(tr("Show skipped files"), this, &StatusBar::showDetails);
    QWidget* m_message = nullptr;
    QStringList m_details;
    QElapsedTimer m_stageClock;
    int m_initialCount = 0;
    QTimer m_showDelayTimer; ///< Work that ends at once should not change the layout.
    QTimer m_dismissTimer;
};

} // namespace ef::ui
