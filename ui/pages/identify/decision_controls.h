#pragma once

#include "ui/session.h"
#include "ui/widgets/value_slider.h"
#include "ui/widgets/widget_factory.h"

#include <QCheckBox>
#include <QSpinBox>

namespace ef::ui {

/// Edits the library's method and its false positive identification rate (FPIR), and the session's IdentifyOptions.
class DecisionControls : public QWidget {
    Q_OBJECT

public:
    explicit DecisionControls(Session& session);

private:
    void showSettings();
    void applyMethod(int methodIndex);
    void applyFpir(int sliderStop);
    void applyIdentifyOptions();

    Session& m_session;
    Engine& m_engine;
    QComboBox* m_methodBox = assignObjectName(createComboBox(tr("Method"), {}), "methodBox");
    ValueSlider* m_thresholdSlider;
    QCheckBox* m_alwaysNameBox = assignObjectName(new QCheckBox(tr("Always name the nearest")), "alwaysNameBox");
    QSpinBox* m_faceThresholdBox = assignNames(new QSpinBox, "faceThresholdBox", tr("Face threshold"));
};

} // namespace ef::ui
