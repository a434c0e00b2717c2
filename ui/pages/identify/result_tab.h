#pragma once

#include "ui/session.h"
#include "ui/widgets/image_view.h"
#include "ui/widgets/widget_factory.h"

namespace ef::ui {

/// One tab of ResultPanel.
class ResultTab : public QWidget {
public:
    explicit ResultTab(Session& session) : m_session(session) {}

    virtual void showIdentification(const Identification& result) = 0;
    /// Removes all that is shown of the face, and drops any pending reply.
    virtual void clearResult() = 0;
    /// Called when the tab becomes current, and after showIdentification while it is current.
    virtual void requestDetails() {}

protected:
    [[nodiscard]] Session& getSession() const { return m_session; }

private:
    Session& m_session;
};

} // namespace ef::ui
