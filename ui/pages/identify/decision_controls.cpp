#include "ui/pages/identify/decision_controls.h"

namespace ef::ui {
namespace {

/// 1 / FPIR at each stop of the threshold slider.
constexpr std::array inverseFpirs{5, 10, 20, 33, 50, 100, 200, 500, 1000};

ValueSlider* createThresholdSlider()
{
    const auto formatStop = [](int stop) {
        return QObject::tr("names about 1 stranger in %L1").arg(inverseFpirs[stop]);
    };
    auto* slider = new ValueSlider(QObject::tr("Caution"), 0, getElementCount(inverseFpirs) - 1, 0, formatStop);
    slider->setToolTip(QObject::tr("More caution names fewer strangers, and calls more of your friends unknown."));
    return assignObjectName(slider, "thresholdSlider");
}

} // namespace

DecisionControls::DecisionControls(Session& session)
    : m_session(session), m_engine(session.getEngine()), m_thresholdSlider(createThresholdSlider())
{
    m_methodBox->setMinimumContentsLength(6);
    for (const Method method : getMethods()) {
        m_methodBox->addItem(method->name);
        m_methodBox->setItemData(m_methodBox->count() - 1, method->description, Qt::ToolTipRole);
    }
    m_alwaysNameBox->setToolTip(tr("It shows how a method fails when it may not say \"unknown\"."));
    m_faceThresholdBox->setRange(0, 255);
    m_faceThresholdBox->setPrefix(tr("A face within "));
    m_faceThresholdBox->setSpecialValueText(tr("Face limit: calibrated"));
    m_faceThresholdBox->setKeyboardTracking(false);
    m_faceThresholdBox->setToolTip(tr("The largest distance from face space that counts as a face."));
    setLayout(
        createColumn({createRow({createLabel(tr("Method"), TextStyle::Muted), m_methodBox, {m_thresholdSlider, 1}}),
                      createRow({m_alwaysNameBox, Stretch(), m_faceThresholdBox})},
                     smallGap));
    connect(m_alwaysNameBox, &QCheckBox::toggled, this, &DecisionControls::applyIdentifyOptions);
    connect(m_faceThresholdBox, &QSpinBox::valueChanged, this, &DecisionControls::applyIdentifyOptions);
    connect(m_methodBox, &QComboBox::activated, this, &DecisionControls::applyMethod);
    connect(m_thresholdSlider, &ValueSlider::editingFinished, this, &DecisionControls::applyFpir);
    connect(&m_engine, &Engine::documentChanged, this, &DecisionControls::showSettings);
    connect(&m_engine, &Engine::failed, this, &DecisionControls::showSettings);
}

void DecisionControls::showSettings()
{
    const Settings& settings = m_engine.getState().library->getSettings();
    m_methodBox->setCurrentText(settings.method->name);
    m_faceThresholdBox->setVisible(usesEigenspace(settings.method));
    const auto* nearest = std::ranges::min_element(
        inverseFpirs, {}, [&](int inverseFpir) { return std::abs(inverseFpir * settings.strangerRate - 1); });
    m_thresholdSlider->setSilently(static_cast<int>(nearest - inverseFpirs.begin()));
}

void DecisionControls::applyMethod(int methodIndex)
{
    m_engine.createEditor().changeSettings(
        [methodIndex](Settings& settings) { settings.method = getMethods()[methodIndex]; });
}

void DecisionControls::applyIdentifyOptions()
{
    const int faceThreshold = m_faceThresholdBox->value();
    m_session.setIdentifyOptions({m_alwaysNameBox->isChecked(),
                                  faceThreshold > 0 ? std::optional(static_cast<float>(faceThreshold)) : std::nullopt});
}

void DecisionControls::applyFpir(int sliderStop)
{
    const double fpir = std::round(1000.0 / inverseFpirs[sliderStop]) / 1000;
    m_engine.createEditor().changeSettings([fpir](Settings& settings) { settings.strangerRate = fpir; });
}

} // namespace ef::ui
