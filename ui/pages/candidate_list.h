#pragma once

#include "core/workflows/identify.h"

#include <QWidget>

namespace ef::ui {

/// The best candidates for a face, each with a library photo and a score.
class CandidateList : public QWidget {
public:
    explicit CandidateList(int rowCount);

    void setCandidates(const std::vector<Candidate>& candidates);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    int m_rowCount;
    std::vector<Candidate> m_candidates;
    std::vector<QImage> m_photos;
};

} // namespace ef::ui
