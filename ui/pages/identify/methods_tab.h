#pragma once

#include "ui/pages/identify/result_tab.h"

#include <map>

namespace ef::ui {

/// Every method's result for one face.
class MethodsTab : public ResultTab {
    Q_OBJECT

public:
    explicit MethodsTab(Session& session);

    void showIdentification(const Identification& result) override;
    void clearResult() override;
    void requestDetails() override;

private:
    struct MethodRow {
        ImageView* photo = nullptr;
        QLabel* label = nullptr;
    };

    QLayout* createMethodRow(Method method);
    void clearRows();
    void showComparison(const std::vector<Identification>& results);

    FacePtr m_face;
    std::map<Method, MethodRow> m_rows;
    Request m_request{getSession().getAnalysisService()};
};

} // namespace ef::ui
