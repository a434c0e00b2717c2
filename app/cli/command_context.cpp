#include "app/cli/command_context.h"

#include <QElapsedTimer>
#include <QJsonDocument>

#include <unistd.h>

#include <iostream>
#include <mutex>
#include <ranges>

namespace ef::cli {
namespace {

/// One line on a terminal that rewrites itself, and that makes way for any other output.
class ProgressLine {
public:
    void show(const Progress& progress)
    {
        const std::scoped_lock lock(m_mutex);
        if (!m_isTerminal || (m_sinceShown.isValid() && m_sinceShown.elapsed() < 100))
            return;
        m_sinceShown.start();
        std::cerr << "\r\x1B[K" << progress.stage.toStdString();
        if (progress.totalCount > 0)
            std::cerr << ": " << 100LL * progress.completedCount / progress.totalCount << '%';
    }

    void clear()
    {
        const std::scoped_lock lock(m_mutex);
        if (m_sinceShown.isValid())
            std::cerr << "\r\x1B[K";
        m_sinceShown.invalidate();
    }

private:
    std::mutex m_mutex;
    bool m_isTerminal = isatty(2) != 0;
    QElapsedTimer m_sinceShown;
};

ProgressLine& getProgressLine()
{
    static ProgressLine line;
    return line;
}

} // namespace

CommandContext::CommandContext(const QCommandLineParser& parser)
    : m_parser(parser), m_arguments(parser.positionalArguments()),
      m_task{[](const Progress& progress) { getProgressLine().show(progress); }, {}}
{
}

bool CommandContext::hasOption(const QString& option) const
{
    // isSet warns of an option that the command does not have.
    return m_parser.optionNames().contains(option) || (option == "output" && m_parser.optionNames().contains("o"));
}

QString CommandContext::getTextOption(const QString& option) const
{
    if (!hasOption(option) || m_parser.value(option).isEmpty())
        throw Error(ErrorCode::Usage, QObject::tr("The option --%1 is required.").arg(option));
    return m_parser.value(option);
}

double CommandContext::getNumberOption(const QString& option, double minimum, double maximum, double defaultValue) const
{
    if (!hasOption(option))
        return defaultValue;
    bool isValid = false;
    const double value = m_parser.value(option).toDouble(&isValid);
    if (!isValid || std::isnan(value) || value < minimum || value > maximum)
        throw Error(ErrorCode::Usage,
                    QObject::tr("--%1 must be a number from %2 to %3.").arg(option).arg(minimum).arg(maximum));
    return value;
}

int CommandContext::getIntOption(const QString& option, int minimum, int maximum, int defaultValue) const
{
    const double value = getNumberOption(option, minimum, maximum, defaultValue);
    if (value != std::floor(value))
        throw Error(ErrorCode::Usage, QObject::tr("--%1 must be a whole number.").arg(option));
    return static_cast<int>(value);
}

std::vector<qint64> CommandContext::getIdOptions(const QString& option) const
{
    std::vector<qint64> ids;
    for (const QString& value : getTextOptions(option)) {
        bool isValid = false;
        ids.push_back(value.toLongLong(&isValid));
        if (!isValid)
            throw Error(ErrorCode::Usage, QObject::tr("--%1 must be a whole number.").arg(option));
    }
    return ids;
}

std::optional<PhotoLayout> CommandContext::getLayoutOption() const
{
    if (!hasOption("layout"))
        return std::nullopt;
    const std::optional<PhotoLayout> layout = findLayout(m_parser.value("layout"));
    if (!layout || layout == PhotoLayout::Album)
        throw Error(
            ErrorCode::Usage,
            QObject::tr("--layout must be folders, names, person or files. For an album, use the scan command."));
    return layout;
}

std::optional<float> CommandContext::getThresholdOption(const QString& option) const
{
    return hasOption(option) ? std::optional(static_cast<float>(getNumberOption(option, 0, 1e30, 0))) : std::nullopt;
}

Settings CommandContext::applySettingOverrides(Settings settings) const
{
    if (hasOption("method")) {
        const Method method = findMethod(m_parser.value("method"));
        if (!method)
            throw Error(ErrorCode::Usage, QObject::tr("--method must be one of %1.").arg(formatMethodNames()));
        if (!isMethodAvailable(method))
            throw Error(ErrorCode::MissingAsset,
                        QObject::tr("This build lacks the weights that the %1 method needs.").arg(method->name));
        settings.method = method;
    }
    if (hasOption("align")) {
        const std::optional<Alignment> alignment = findAlignment(m_parser.value("align"));
        if (!alignment)
            throw Error(ErrorCode::Usage, QObject::tr("--align must be none, box, eyes or landmarks."));
        settings.pixels.alignment = *alignment;
    }
    settings.pixels.side =
        getIntOption("face-size", PixelSettings::minSide, PixelSettings::maxSide, settings.pixels.side);
    settings.pixels.equalise = hasOption("equalise") || (settings.pixels.equalise && !hasOption("no-equalise"));
    settings.whiten = hasOption("whiten") || (settings.whiten && !hasOption("no-whiten"));
    settings.droppedCount = getIntOption("drop", 0, Settings::maxDroppedCount, settings.droppedCount);
    // No library has a higher rank. reportComponentLimit tells the user when K exceeds this one's.
    settings.componentCount = std::min(Settings::maxComponentCount,
                                       getIntOption("components", 1, maxComponentOption, settings.componentCount));
    settings.strangerRate =
        getNumberOption("stranger-rate", Settings::minStrangerRate, Settings::maxStrangerRate, settings.strangerRate);
    return settings;
}

void CommandContext::print(const QJsonObject& json, const QString& plain) const
{
    writeOutput((hasOption("json") ? QString::fromUtf8(QJsonDocument(json).toJson(QJsonDocument::Compact)) : plain) +
                '\n');
}

void CommandContext::printFailure(const QString& photo, const QString& cause)
{
    printDiagnostic(QString("%1: %2").arg(photo, cause));
    if (hasOption("json"))
        print({{"photo", photo}, {"error", cause}}, {});
    markFailed();
}

QString formatMethodNames()
{
    return (getMethods() | std::views::transform(&MethodDescriptor::name) | std::ranges::to<QStringList>()).join(", ");
}

void reportComponentLimit(const CommandContext& context, int availableCount)
{
    if (context.getIntOption("components", 0, CommandContext::maxComponentOption, 0) > availableCount)
        printDiagnostic(QObject::tr("The library has only %1 components.").arg(availableCount));
}

void writeOutput(const QString& text)
{
    getProgressLine().clear();
    if (!(std::cout << text.toStdString() << std::flush))
        throw Error(ErrorCode::InputOutput, QObject::tr("Cannot write to standard output."));
}

void printDiagnostic(const QString& message)
{
    getProgressLine().clear();
    std::cerr << message.toStdString() << '\n';
}

QJsonArray reportSkipped(const std::vector<SkippedFile>& skipped)
{
    QJsonArray json;
    for (const SkippedFile& file : skipped) {
        printDiagnostic(QObject::tr("Skipped %1: %2").arg(file.path, file.reason));
        json << QJsonObject{{"file", file.path}, {"reason", file.reason}};
    }
    return json;
}

QJsonArray encodeBox(const cv::Rect2f& box)
{
    const cv::Rect pixels = box;
    return {pixels.x, pixels.y, pixels.width, pixels.height};
}

QString formatBox(const cv::Rect2f& box)
{
    const cv::Rect pixels = box;
    return QObject::tr("%1x%2 at %3,%4").arg(pixels.width).arg(pixels.height).arg(pixels.x).arg(pixels.y);
}

} // namespace ef::cli
