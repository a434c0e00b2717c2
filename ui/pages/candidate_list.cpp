#include "ui/pages/candidate_list.h"

#include "ui/theme.h"
#include "ui/widgets/tiles.h"

#include <QPainter>

namespace ef::ui {

CandidateList::CandidateList(int rowCount) : m_rowCount(rowCount)
{
    setAccessibleName(QObject::tr("Candidates"));
    setMinimumHeight(rowCount * 30);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void CandidateList::setCandidates(const std::vector<Candidate>& candidates)
{
    m_candidates = candidates;
    m_photos.clear();
    QStringList names;
    for (const Candidate& candidate : candidates) {
        m_photos.push_back(createThumbnail(*candidate.closest));
        names << candidate.name;
    }
    setAccessibleDescription(names.join(", "));
    update();
}

void CandidateList::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const int rowHeight = std::min(60, height() / m_rowCount);
    for (int index = 0; index < std::min(m_rowCount, getElementCount(m_candidates)); ++index) {
        const Candidate& candidate = m_candidates[index];
        const QRect photo(0, index * rowHeight, rowHeight - 4, rowHeight - 4);
        drawRounded(painter, photo, m_photos[index]);
        const QRect line(rowHeight + 6, photo.center().y() + 4 - fontMetrics().height(), width() - rowHeight - 6,
                         fontMetrics().height());
        QRectF bar(line.x(), line.bottom() + 4, line.width(), 4);
        painter.setPen(Qt::NoPen);
        painter.setBrush(getColours().line);
        painter.drawRoundedRect(bar, 2, 2);
        bar.setWidth(bar.width() * std::clamp(candidate.score, 0.0F, 1.0F));
        painter.setBrush(index == 0 ? getColours().accent : getColours().faint);
        painter.drawRoundedRect(bar, 2, 2);
        painter.setPen(getColours().text);
        painter.drawText(line, Qt::AlignLeft,
                         fontMetrics().elidedText(candidate.name, Qt::ElideRight, line.width() - 44));
        painter.setPen(getColours().muted);
        painter.drawText(line, Qt::AlignRight, QString("%L1").arg(candidate.score, 0, 'f', 2));
    }
}

} // namespace ef::ui
